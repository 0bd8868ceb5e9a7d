// The host's limits on memory and threads.
#pragma once

#include <cstddef>

#include "sqlite/api.h"

namespace hopper {

/// The value of `PRAGMA threads`, or 0 if SQLite's allocator is not thread-safe.
std::size_t get_worker_thread_limit(sqlite3* db);

/// Makes large `Buffer`s allocate from SQLite's heap, so that they count toward its limits.
void allocate_buffers_from_sqlite_heap();

}  // namespace hopper
