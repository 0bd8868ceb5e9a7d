#include "scan/prepared_source.h"

#include <algorithm>

#include "support/text.h"

namespace hopper {

PreparedSource::PreparedSource(sqlite3* db, const std::string& home_schema,
                               std::string_view written)
    : db_(db), source_(db, home_schema, written) {
  const TableName& table = source_.table;
  monitors_.emplace_back(db, table.schema);
  // A new table in main hides one in an attached database.
  if (!equals_ignoring_case(table.schema, home_schema) &&
      !equals_ignoring_case(table.schema, "main")) {
    monitors_.emplace_back(db, "main");
  }
}

bool PreparedSource::is_stale() {
  return std::ranges::any_of(monitors_, &SchemaMonitor::poll_change);
}

}  // namespace hopper
