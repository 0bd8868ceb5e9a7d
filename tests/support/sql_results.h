// Helpers for comparing queries with an oracle.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <format>
#include <string>

#include "support/database.h"

namespace hopper::test {

/// A WITH clause for the table `n(i)`, with the integers from 0 to `count - 1`.
inline std::string with_integers(std::int64_t count) {
  return std::format("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {}) ",
                     count);
}

/// Registers `counted(x)`, which returns `x`. In a view's definition, it counts the rows that are
/// read from the source.
class CallCounter {
 public:
  explicit CallCounter(const Database& db) {
    sqlite3_create_function(
        db.handle(), "counted", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, &count_,
        [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
          ++*static_cast<std::int64_t*>(sqlite3_user_data(context));
          sqlite3_result_value(context, values[0]);
        },
        nullptr, nullptr);
  }
  CallCounter(const CallCounter&) = delete;
  CallCounter& operator=(const CallCounter&) = delete;
  ~CallCounter() = default;

  std::int64_t count_calls(Database& db, const std::string& sql) {
    count_ = 0;
    db.run(sql);
    return count_;
  }

 private:
  std::int64_t count_ = 0;
};

}  // namespace hopper::test
