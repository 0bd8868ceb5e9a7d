#include "faults/failing_allocator.h"

#include <malloc.h>
#include <sqlite3.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace hopper::test {
namespace {

std::atomic<std::int64_t> remaining_successes = 0;
std::atomic<std::int64_t> remaining_failures = 0;
std::atomic<bool> has_failed = false;
std::atomic<std::int64_t> live_count = 0;
std::atomic<std::int64_t> total_count = 0;

void* reallocate(void* old, std::size_t size) {
  ++total_count;
  if (remaining_failures > 0 && remaining_successes-- <= 0) {
    --remaining_failures;
    has_failed = true;
    return nullptr;
  }
  live_count += old == nullptr ? 1 : 0;
  return std::realloc(old, size);
}

void deallocate(void* memory) {
  live_count -= memory != nullptr ? 1 : 0;
  std::free(memory);
}

}  // namespace

void install_failing_allocator() {
  static const sqlite3_mem_methods kMethods{
      .xMalloc = [](int size) { return reallocate(nullptr, size); },
      .xFree = deallocate,
      .xRealloc = [](void* old, int size) { return reallocate(old, size); },
      .xSize = [](void* memory) { return static_cast<int>(malloc_usable_size(memory)); },
      .xRoundup = [](int size) { return (size + 7) / 8 * 8; },
      .xInit = [](void*) { return SQLITE_OK; },
      .xShutdown = [](void*) {},
      .pAppData = nullptr};
  sqlite3_config(SQLITE_CONFIG_MALLOC, &kMethods);
  sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);  // It would serve small allocations itself.
}

void fail_allocations_after(std::int64_t count, std::int64_t failure_count) {
  remaining_successes = count;
  remaining_failures = failure_count;
}

bool stop_failing() {
  remaining_failures = 0;
  return has_failed.exchange(false);
}

std::int64_t get_live_allocation_count() { return live_count; }

std::int64_t get_total_allocation_count() { return total_count; }

}  // namespace hopper::test

// A sanitizer has its own of each form, so none can be left to call the plain one.

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return hopper::test::reallocate(nullptr, size);
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* memory) noexcept { hopper::test::deallocate(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
