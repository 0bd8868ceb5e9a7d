#pragma once

#include "sqlite/api.h"

namespace hopper {

/// Restores `last_insert_rowid()` at the end of a scope that runs nested INSERTs.
class LastRowidGuard {
 public:
  explicit LastRowidGuard(sqlite3* db) : db_(db), rowid_(sqlite3_last_insert_rowid(db)) {}
  LastRowidGuard(const LastRowidGuard&) = delete;
  LastRowidGuard& operator=(const LastRowidGuard&) = delete;

  ~LastRowidGuard() {
    // Reading takes no mutex, and writing does.
    if (sqlite3_last_insert_rowid(db_) != rowid_) sqlite3_set_last_insert_rowid(db_, rowid_);
  }

  [[nodiscard]] sqlite3_int64 get_saved_rowid() const { return rowid_; }

 private:
  sqlite3* db_;
  sqlite3_int64 rowid_;
};

}  // namespace hopper
