// SQLite's extension API. Its macros call through `sqlite3_api`, which here is hopper's own, so a
// static link clashes with no other extension.
#pragma once

#include <sqlite3ext.h>

#include <atomic>

namespace hopper {

class ApiRoutines {
 public:
  /// False if another copy of SQLite in this process has loaded hopper before.
  bool adopt(const sqlite3_api_routines* routines) {
    const sqlite3_api_routines* earlier = nullptr;
    return routines_.compare_exchange_strong(earlier, routines) || earlier == routines;
  }

  const sqlite3_api_routines* operator->() const {
    return routines_.load(std::memory_order_relaxed);
  }

 private:
  std::atomic<const sqlite3_api_routines*> routines_;
};

[[gnu::visibility("hidden")]] inline constinit ApiRoutines sqlite3_api;

}  // namespace hopper
