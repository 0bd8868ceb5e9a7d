#include "stream/scan_plan.h"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "scan/equality.h"

namespace hopper {
namespace {

bool claim_key_equality(sqlite3_index_info& info, int key_column_count, std::size_t position) {
  // An IN loses its affinity on the way to xFilter, and older versions cannot tell it from `=`.
  if (sqlite3_libversion_number() < 3'038'000) return false;
  for (int i = 0; i < info.nConstraint; ++i) {
    const int column_index = info.aConstraint[i].iColumn;
    if (column_index < 0 || column_index >= key_column_count) continue;
    const std::optional<Equality> equality = find_equality(info, i);
    if (!equality || equality->is_list || equality->collation != "BINARY") continue;
    request_equality_argument(info, i, *equality, position);
    info.idxNum = kFirstKeyPlan + column_index;
    return true;
  }
  return false;
}

}  // namespace

void plan_stream_scan(sqlite3_index_info& info, std::span<const TimeColumnRole> time_columns,
                      int key_column_count) {
  std::string plan;
  for (int i = 0; i < info.nConstraint; ++i) {
    const auto column =
        std::ranges::find(time_columns, info.aConstraint[i].iColumn, &TimeColumnRole::column_index);
    if (column == time_columns.end()) continue;
    const auto constraint = claim_bound_constraint(info, i, column->role, plan.size() / 2);
    if (!constraint) continue;
    plan += static_cast<char>('0' + std::to_underlying(constraint->column));
    plan += static_cast<char>(constraint->op);
  }
  info.idxStr = sqlite3_mprintf("%s", plan.c_str());
  if (info.idxStr == nullptr) throw std::bad_alloc();
  info.needToFreeIdxStr = 1;
  // A plan that decides the comparisons must be the cheaper one, or SQLite compares them as text.
  const bool has_key = claim_key_equality(info, key_column_count, plan.size() / 2);
  info.estimatedRows = (plan.empty() ? 100'000 : 100) / (has_key ? 50 : 1);
  info.estimatedCost = static_cast<double>(info.estimatedRows);
}

void add_time_conditions(std::string_view plan_text, Arguments arguments,
                         BoundConditions& conditions) {
  for (std::size_t i = 0; i < plan_text.size() / 2; ++i) {
    conditions.add({static_cast<BoundColumn>(plan_text[2 * i] - '0'),
                    static_cast<std::uint8_t>(plan_text[2 * i + 1])},
                   arguments[i]);
  }
}

}  // namespace hopper
