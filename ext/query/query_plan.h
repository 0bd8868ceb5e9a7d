// xBestIndex for one-pass tables and views.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "query/bound_conditions.h"
#include "query/report_layout.h"
#include "scan/equality.h"

namespace hopper {

struct ColumnEquality {
  std::size_t column = 0;
  Equality equality;
  /// Set if the condition selects whole keys, by this key column.
  std::optional<std::size_t> key_column;

  bool operator==(const ColumnEquality&) const = default;
};

/// xFilter gets the call's arguments, then a value for each bound constraint, then one for each
/// equality.
struct QueryPlan {
  bool is_missing_arguments = false;
  std::size_t argument_count = 0;
  std::vector<BoundConstraint> bounds;
  std::vector<ColumnEquality> equalities;
  std::uint64_t used_columns = 0;  ///< As `colUsed`.
  bool is_order_consumed = false;

  bool operator==(const QueryPlan&) const = default;
};

struct PlanningFacts {
  /// Whether keys come in the order of ORDER BY.
  bool are_keys_sorted = true;
  bool has_reordering_option = false;  ///< In the table's definition.
};

/// Whether bounds may not ascend with the rows under this option. Text in a zone does not sort by
/// time, calendar days start earlier again in a repeated hour, and a centered frame ends after its
/// row.
bool is_reordering_option(std::string_view option);

/// Nothing if the usable constraints allow no plan.
std::optional<QueryPlan> plan_query(sqlite3* db, const ReportLayout& layout,
                                    const PlanningFacts& facts, sqlite3_index_info& info);

}  // namespace hopper
