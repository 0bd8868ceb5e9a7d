#include "support/buffer.h"

#include <algorithm>
#include <atomic>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace hopper {
namespace {

constexpr std::size_t kAlignment = 64;
// SQLite refuses an allocation of 2 GiB or more.
constexpr std::size_t kMaxHostAllocationSize = std::size_t{1} << 30;

constexpr HostHeap kDefaultHeap{
    .allocate = [](std::size_t bytes) { return ::operator new(bytes, std::nothrow); },
    .deallocate = [](void* memory) { ::operator delete(memory); }};

constinit std::atomic<const HostHeap*> host_heap = &kDefaultHeap;

using Allocation = std::unique_ptr<void, void (*)(void*)>;

Allocation allocate_from(const HostHeap& heap, std::size_t bytes) {
  Allocation allocation(heap.allocate(bytes), heap.deallocate);
  if (!allocation) throw std::bad_alloc();
  return allocation;
}

/// Precedes each large buffer, inside `allocation`.
struct Header {
  Allocation allocation;
  /// A buffer that is too large for the host's heap counts toward its limit through these. They
  /// are never touched, so they use no physical memory.
  std::vector<Allocation> reservations;
};

}  // namespace

void set_host_heap(const HostHeap& heap) { host_heap = &heap; }

void* allocate_large_buffer(std::size_t bytes) {
  const HostHeap& heap = *host_heap;
  const std::size_t total = bytes + sizeof(Header) + kAlignment;
  std::vector<Allocation> reservations;
  for (std::size_t reserved = 0; total > kMaxHostAllocationSize && reserved < total;
       reserved += kMaxHostAllocationSize) {
    reservations.push_back(allocate_from(heap, std::min(total - reserved, kMaxHostAllocationSize)));
  }
  Allocation allocation = allocate_from(reservations.empty() ? heap : kDefaultHeap, total);

  void* memory = static_cast<char*>(allocation.get()) + sizeof(Header);
  std::size_t capacity = total - sizeof(Header);
  std::align(kAlignment, bytes, memory, capacity);
  std::construct_at(static_cast<Header*>(memory) - 1,
                    Header{std::move(allocation), std::move(reservations)});
  prefer_huge_pages(memory, bytes);
  return memory;
}

void free_large_buffer(void* memory) noexcept {
  Header* header = static_cast<Header*>(memory) - 1;
  const Header owner = std::move(*header);
  std::destroy_at(header);
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePageSize = std::size_t{1} << 21;
  if (std::align(kHugePageSize, kHugePageSize, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePageSize * kHugePageSize, MADV_HUGEPAGE);  // Advisory: may fail.
  }
#endif
}

}  // namespace hopper
