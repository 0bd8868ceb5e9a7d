#include "sqlite/argument_columns.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace hopper {

std::string ArgumentColumns::get_name(std::size_t index) {
  return std::format("hopper argument {}", index + 1);
}

ArgumentColumns::Binding ArgumentColumns::bind(sqlite3_index_info& info) const {
  // One bit for each argument.
  std::uint64_t usable = 0;
  std::uint64_t unusable = 0;
  for (int i = 0; i < info.nConstraint; ++i) {
    const auto& constraint = info.aConstraint[i];
    const std::size_t index = static_cast<std::size_t>(constraint.iColumn) - first_column;
    if (index >= count || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    const std::uint64_t bit = std::uint64_t{1} << index;
    if (constraint.usable == 0) {
      unusable |= bit;
    } else if ((usable & bit) == 0) {
      usable |= bit;
      info.aConstraintUsage[i] = {static_cast<int>(index) + 1, 1};
    }
  }
  if ((unusable & ~usable) != 0) return {Status::kUnusable};

  // The last bit of `colUsed` stands for all further columns, and an UPDATE sets all bits.
  const std::uint64_t used_columns = (info.colUsed == UINT64_MAX ? 0 : info.colUsed & INT64_MAX) >>
                                     std::min<std::size_t>(first_column, 63);
  const std::uint64_t named = usable | (used_columns & ((std::uint64_t{1} << count) - 1));
  const auto argument_count = static_cast<std::size_t>(std::countr_one(usable));
  if (argument_count >= required_count && named >> argument_count == 0) {
    return {Status::kComplete, argument_count};
  }
  // SQLite also asks without any argument while it weighs an OR, so the error has to wait.
  for (int i = 0; i < info.nConstraint; ++i) info.aConstraintUsage[i] = {};
  info.estimatedCost = 1e50;
  return {Status::kIncomplete};
}

void ArgumentColumns::fail_missing_argument() const {
  fail(
      "an argument is missing, or depends on a table that is joined later; call {} after the "
      "tables that its arguments come from. If an argument is a subquery, check that its own FROM "
      "has every column that it names, such as a key",
      usage);
}

}  // namespace hopper
