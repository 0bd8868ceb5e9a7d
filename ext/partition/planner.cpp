#include "partition/planner.h"

#include <algorithm>
#include <cstdlib>

#include "sqlite/virtual_table.h"
#include "support/text.h"

namespace hopper {
namespace {

/// The index into `Layout::groups` of the key that a column copies.
std::optional<std::size_t> find_key_index(const Layout& layout, std::size_t column_index) {
  const Layout::Column& column = layout.columns[column_index];
  const auto key = std::ranges::find(layout.groups, column.index);
  if (column.role != Layout::Column::Role::kCopy || key == layout.groups.end()) return std::nullopt;
  return static_cast<std::size_t>(key - layout.groups.begin());
}

EqualityTerm make_term(const Layout& layout, int column_index, const Equality& equality) {
  if (column_index < 0) {
    return {std::nullopt, equality, EqualityHasher({"rowid", "INTEGER"}, "BINARY"), std::nullopt};
  }
  const auto index = static_cast<std::size_t>(column_index);
  const SourceColumn& column = layout.columns[index].declared;
  const bool has_own_collation = equals_ignoring_case(equality.collation, column.collation);
  return {index, equality, EqualityHasher(column, equality.collation),
          has_own_collation ? find_key_index(layout, index) : std::nullopt};
}

/// A term on a key can use the source's index. Any other needs the whole source once.
sqlite3_int64 estimate_row_count(const std::vector<EqualityTerm>& terms) {
  const auto key_count =
      std::ranges::count_if(terms, [](const EqualityTerm& t) { return t.key_index.has_value(); });
  const auto other_count = std::ssize(terms) - key_count;
  if (key_count > 0) return 1 + 100 / (key_count + other_count);
  return other_count > 0 ? 10'000 / other_count : 1'000'000;
}

}  // namespace

void Planner::plan_scan(sqlite3* db, const Layout& layout, sqlite3_index_info& info) {
  Plan plan{info.colUsed, {}};
  for (int i = 0; i < info.nConstraint; ++i) {
    const std::optional<Equality> equality = find_equality(info, i);
    if (!equality || is_redefined_nocase(db, equality->collation)) continue;
    request_equality_argument(info, i, *equality, plan.terms.size());
    plan.terms.push_back(make_term(layout, info.aConstraint[i].iColumn, *equality));
  }
  const auto is_ascending = [&layout](std::size_t term, std::size_t column) {
    return find_key_index(layout, column) == term;
  };
  info.orderByConsumed = is_order_satisfied(info, is_ascending) ? 1 : 0;
  info.estimatedRows = estimate_row_count(plan.terms);
  info.estimatedCost = 4 * static_cast<double>(info.estimatedRows);

  if (!std::exchange(is_batch_open_, true)) {
    columns_by_batch_[++batch_count_ % columns_by_batch_.size()] = 0;
  }
  columns_by_batch_[batch_count_ % columns_by_batch_.size()] |= plan.used_columns;
  columns_of_all_batches_ |= plan.used_columns;

  const auto known = std::ranges::find(plans_, plan);
  info.idxNum = static_cast<int>(known - plans_.begin());
  if (known == plans_.end()) plans_.push_back(std::move(plan));
  info.idxStr = sqlite3_mprintf("%llu", static_cast<sqlite3_uint64>(batch_count_));
  if (info.idxStr == nullptr) throw std::bad_alloc();
  info.needToFreeIdxStr = 1;
}

std::uint64_t Planner::get_statement_columns(const char* plan_text) {
  is_batch_open_ = false;
  const std::uint64_t batch = std::strtoull(plan_text, nullptr, 10);
  const bool is_in_ring = batch_count_ - batch < columns_by_batch_.size();
  return is_in_ring ? columns_by_batch_[batch % columns_by_batch_.size()] : columns_of_all_batches_;
}

}  // namespace hopper
