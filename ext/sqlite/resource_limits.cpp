#include "sqlite/resource_limits.h"

#include "support/buffer.h"

namespace hopper {

std::size_t get_worker_thread_limit(sqlite3* db) {
  const int limit = sqlite3_limit(db, SQLITE_LIMIT_WORKER_THREADS, -1);
  // A build without mutexes has a limit of 0. Under SQLITE_CONFIG_SINGLETHREAD, every mutex is the
  // same placeholder.
  if (limit <= 0 || sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_APP1) ==
                        sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_APP2)) {
    return 0;
  }
  return static_cast<std::size_t>(limit);
}

void allocate_buffers_from_sqlite_heap() {
  static constexpr HostHeap kHeap{
      .allocate = [](std::size_t bytes) { return sqlite3_malloc64(bytes); },
      .deallocate = [](void* memory) { sqlite3_free(memory); }};
  set_host_heap(kHeap);
}

}  // namespace hopper
