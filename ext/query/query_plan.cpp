#include "query/query_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sqlite/virtual_table.h"
#include "support/text.h"

namespace hopper {
namespace {

using enum ReportColumn::Role;

constexpr double kFullScanCost = 1e6;
constexpr double kCallCost = 1e7;
constexpr double kFullScanRowCount = 1e4;

std::optional<BoundColumn> get_bound_column(const ReportLayout& layout, const ReportColumn& column,
                                            bool may_reorder) {
  if (column.role == kStart) return BoundColumn::kStart;
  if (column.role == kEnd) return BoundColumn::kEnd;
  if (column.role == kTime) return BoundColumn::kTime;
  // Without numeric affinity, a time may be stored as text, which is above every number.
  if (column.is_time_source && column.declaration.is_numeric()) return BoundColumn::kSourceTime;
  // A rolling frame ends at its row's time unless it is centered.
  const bool is_rolling = layout.signature.kind == WindowKind::kRolling;
  if (column.role == kStartEpoch && !is_rolling) return BoundColumn::kStartEpoch;
  if (column.role == kEndEpoch && !(is_rolling && may_reorder)) return BoundColumn::kEndEpoch;
  return std::nullopt;
}

/// The value of a constraint, if it is a literal and SQLite can tell.
std::optional<Value> get_literal([[maybe_unused]] sqlite3_index_info& info,
                                 [[maybe_unused]] int index) {
#if SQLITE_VERSION_NUMBER >= 3038000
  sqlite3_value* value = nullptr;
  if (sqlite3_libversion_number() >= 3'038'000 &&
      sqlite3_vtab_rhs_value(&info, index, &value) == SQLITE_OK) {
    return read_value(value);
  }
#endif
  return std::nullopt;
}

bool may_have_reordering_option(const ReportLayout& layout, sqlite3_index_info& info) {
  for (int i = 0; i < info.nConstraint; ++i) {
    if (std::cmp_less_equal(info.aConstraintUsage[i].argvIndex, layout.arguments.required_count))
      continue;
    const std::optional<Value> value = get_literal(info, i);
    if (!value || (value->is_text() && is_reordering_option(value->bytes()))) return true;
  }
  return false;
}

/// Calls `visit(constraint_index, column_index)` for the constraints on declared columns.
template <class Visit>
void for_each_constraint(const sqlite3_index_info& info, Visit visit) {
  for (int i = 0; i < info.nConstraint; ++i) {
    const int column = info.aConstraint[i].iColumn;
    if (column >= 0 && info.aConstraintUsage[i].argvIndex == 0) {
      visit(i, static_cast<std::size_t>(column));
    }
  }
}

void claim_constraints(sqlite3* db, const ReportLayout& layout, bool may_reorder,
                       sqlite3_index_info& info, QueryPlan& plan) {
  std::size_t position = plan.argument_count;
  for_each_constraint(info, [&](int index, std::size_t column) {
    const auto bound_column = get_bound_column(layout, layout.columns[column], may_reorder);
    if (!bound_column) return;
    if (const auto constraint = claim_bound_constraint(info, index, *bound_column, position)) {
      plan.bounds.push_back(*constraint);
      ++position;
    }
  });
  for_each_constraint(info, [&](int index, std::size_t column_index) {
    const ReportColumn& column = layout.columns[column_index];
    if (column.role != kKey && !column.is_computed()) return;
    const std::optional<Equality> equality = find_equality(info, index);
    if (!equality || is_redefined_nocase(db, equality->collation)) return;
    request_equality_argument(info, index, *equality, position++);
    // Under any other collation, equal values may belong to different keys.
    const bool selects_keys =
        equals_ignoring_case(equality->collation, "BINARY") ||
        equals_ignoring_case(equality->collation, column.declaration.collation);
    plan.equalities.push_back(
        {column_index, *equality, selects_keys ? column.key_column : std::nullopt});
  });
}

/// Rows come by key, and no bound of a key's rows decreases.
bool is_in_order(const ReportLayout& layout, bool may_reorder, const sqlite3_index_info& info) {
  const bool is_rolling = layout.signature.kind == WindowKind::kRolling;
  return is_order_satisfied(info, [&](std::size_t term, std::size_t column_index) {
    const ReportColumn& column = layout.columns[column_index];
    if (term < layout.keys.size()) return column.key_column == term;
    if (column.role == kStartEpoch || column.role == kEndEpoch) {
      return !(is_rolling && may_reorder);
    }
    return (column.role == kStart || column.role == kEnd || column.role == kTime) && !may_reorder;
  });
}

/// A plan with more constraints must be cheaper, or SQLite prefers the one with fewer dependencies.
void estimate_cost(const QueryPlan& plan, sqlite3_index_info& info) {
  const auto bound_equality_count =
      std::ranges::count_if(plan.bounds, &BoundConstraint::is_equality);
  const auto inequality_count = std::ranges::count_if(plan.bounds, &BoundConstraint::is_inequality);
  const auto weight =
      static_cast<double>(2 * std::ssize(plan.equalities) + std::ssize(plan.bounds) +
                          bound_equality_count - inequality_count);
  const double margin = std::pow(0.8, static_cast<double>(inequality_count));
  // The first condition makes a repeated start a lookup, and further ones add little.
  const double selectivity = margin * (weight == 0 ? 1 : 0.004 * std::pow(0.7, weight));
  info.estimatedRows = static_cast<sqlite3_int64>(std::ceil(kFullScanRowCount * selectivity));
  // A call must never be cheap enough for SQLite to run it once for each branch of an OR: the
  // branches do not get the arguments that are subqueries.
  info.estimatedCost = plan.argument_count > 0
                           ? kCallCost * (0.6 + 0.4 * margin * std::pow(0.7, weight))
                           : kFullScanCost * selectivity;
}

}  // namespace

bool is_reordering_option(std::string_view option) {
  return starts_with_ignoring_case(trim(option), "timezone") ||
         starts_with_ignoring_case(trim(option), "align");
}

std::optional<QueryPlan> plan_query(sqlite3* db, const ReportLayout& layout,
                                    const PlanningFacts& facts, sqlite3_index_info& info) {
  const auto [status, argument_count] = layout.arguments.bind(info);
  if (status == ArgumentColumns::Status::kUnusable) return std::nullopt;
  QueryPlan plan;
  plan.is_missing_arguments = status == ArgumentColumns::Status::kIncomplete;
  if (plan.is_missing_arguments) return plan;

  plan.argument_count = argument_count;
  plan.used_columns = info.colUsed;
  const bool may_reorder = facts.has_reordering_option || may_have_reordering_option(layout, info);
  claim_constraints(db, layout, may_reorder, info, plan);
  plan.is_order_consumed = facts.are_keys_sorted && is_in_order(layout, may_reorder, info);
  info.orderByConsumed = plan.is_order_consumed ? 1 : 0;
  estimate_cost(plan, info);
  return plan;
}

}  // namespace hopper
