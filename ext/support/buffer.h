#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "support/interrupt_checker.h"

namespace hopper {

/// Asks the system to back a large allocation with huge pages. Without them, the page faults of
/// first touching an array cost more than the arithmetic done on it.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// The host's `malloc` and `free`, both thread-safe.
struct HostHeap {
  void* (*allocate)(std::size_t bytes);  ///< Null on failure.
  void (*deallocate)(void* memory);
};

/// From now on, large buffers come from `heap`, which lives as long as the process.
void set_host_heap(const HostHeap& heap);

/// Buffers of at least this many bytes count toward the host's memory limit.
constexpr std::size_t kMinLargeBufferSize = 4096;

/// Aligned to 64 bytes. Throws `std::bad_alloc`.
void* allocate_large_buffer(std::size_t bytes);
void free_large_buffer(void* memory) noexcept;

/// An allocator for large arrays: the host's heap, huge pages, and no zeroing on `resize`.
template <class T>
struct BulkAllocator {
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (count < kMinLargeBufferSize / sizeof(T)) return std::allocator<T>().allocate(count);
    if (count > PTRDIFF_MAX / sizeof(T)) throw std::bad_alloc();
    return static_cast<T*>(allocate_large_buffer(count * sizeof(T)));
  }

  void deallocate(T* memory, std::size_t count) {
    if (count >= kMinLargeBufferSize / sizeof(T)) return free_large_buffer(memory);
    std::allocator<T>().deallocate(memory, count);
  }

  template <class U>
  void construct(U* element) {
    ::new (static_cast<void*>(element)) U;
  }

  bool operator==(const BulkAllocator&) const = default;
};

/// A vector whose new elements are left uninitialised.
template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

/// Starts fetching an element into the cache, both lines of it if it straddles two.
template <class T>
void prefetch_whole(const T& element) {
  __builtin_prefetch(&element);
  __builtin_prefetch(reinterpret_cast<const char*>(&element + 1) - 1);
}

/// Gives `buffer` the size `count` without copying its old content.
template <class T>
void resize_for_overwrite(Buffer<T>& buffer, std::size_t count) {
  if (count > buffer.capacity()) buffer = Buffer<T>();
  buffer.resize(count);
}

/// Reserves capacity for `count` more elements. Unlike `reserve`, the copy can be interrupted.
template <class T>
void reserve_more(Buffer<T>& buffer, std::size_t count, InterruptChecker& interrupt) {
  if (buffer.size() + count <= buffer.capacity()) return;
  Buffer<T> larger;
  larger.reserve(2 * buffer.size() + count);
  interrupt.for_each(0, buffer.size(), [&](std::size_t i) { larger.push_back(buffer[i]); });
  buffer = std::move(larger);
}

}  // namespace hopper
