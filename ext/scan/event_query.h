#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "measure/measure.h"
#include "scan/source.h"

namespace hopper {

/// A value that the scan reads for each event.
struct ScanInput {
  std::string sql;
  InputType type = InputType::kNumber;
  std::string collation;  ///< Of a `kDistinctValue`.
  std::string label;      ///< Precedes the value in an error message.
  bool is_copy = false;   ///< A rolling row's own value, which no measure reads.

  bool operator==(const ScanInput&) const = default;
};

/// How to read events from a table or view. All SQL is built from checked names, over the alias
/// `src`.
struct EventQuery {
  std::string table_sql;
  SourceColumn time;
  std::string time_label;
  std::vector<SourceColumn> keys;
  std::vector<ScanInput> inputs;
  std::string rowid_sql;     ///< Empty if the rows have none.
  std::string order_clause;  ///< For the source's own order. Empty if it has none.

  static std::string format_column(const SourceColumn& column) {
    return "src." + quote_name(column.name);
  }
  bool operator==(const EventQuery&) const = default;
};

struct RowidRange {
  std::int64_t first = 0;
  std::int64_t last = 0;

  bool operator==(const RowidRange&) const = default;
};

}  // namespace hopper
