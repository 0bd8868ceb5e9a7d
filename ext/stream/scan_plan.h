// The constraints that the scans of NAME and of `open_windows` use.
//
// `idxStr` has two bytes for each comparison with a time: '0' plus its `BoundColumn`, and its
// operator. `idxNum` is 0, `kEmptyPlan`, or `kFirstKeyPlan` plus the index of a key column whose
// value follows those times among the arguments.
#pragma once

#include <span>

#include "query/bound_conditions.h"
#include "sqlite/values.h"

namespace hopper {

constexpr int kEmptyPlan = 1;  ///< The scan is known to have no rows.
constexpr int kFirstKeyPlan = 2;

struct TimeColumnRole {
  int column_index;
  BoundColumn role;
};

/// For xBestIndex: claims the comparisons with `time_columns`, and an equality on one of the first
/// `key_column_count` columns, which SQLite checks again.
void plan_stream_scan(sqlite3_index_info& info, std::span<const TimeColumnRole> time_columns,
                      int key_column_count = 0);

/// For xFilter: adds the comparisons with times to `conditions`.
void add_time_conditions(std::string_view plan_text, Arguments arguments,
                         BoundConditions& conditions);

}  // namespace hopper
