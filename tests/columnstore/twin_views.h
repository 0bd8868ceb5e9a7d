#pragma once

#include <format>
#include <string>

#include "support/database.h"

namespace hopper::test {

/// Creates the views `live` and `fast`, which differ only in that `fast` has a columnstore.
/// `definition` lacks its closing parenthesis.
inline void create_twin_views(Database& db, const std::string& definition) {
  db.run(std::format(
      "CREATE VIRTUAL TABLE live USING {0}); CREATE VIRTUAL TABLE fast USING {0}, columnstore=on)",
      definition));
}

inline void refresh_copy(Database& db) {
  db.run("INSERT INTO fast(hopper_command) VALUES ('refresh')");
}

inline std::int64_t count_covered_rows(Database& db) {
  return db.query_value("SELECT coalesce(sum(row_count), 0) FROM fast_row_groups").integer();
}

}  // namespace hopper::test
