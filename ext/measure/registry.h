// The one list of measures. SQL functions, one-pass tables, partitions, views and streams all take
// theirs from here.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "measure/measure.h"

namespace hopper {

/// The names of the definitions for `count(*)` and `count(DISTINCT x)`; `count` is `count(x)`.
constexpr std::string_view kCountRowsName = "count(*)";
constexpr std::string_view kCountDistinctName = "count(DISTINCT)";

std::span<const MeasureDefinition* const> get_all_measures();

/// The measure of this name in any letter case, or null.
const MeasureDefinition* find_measure(std::string_view name);

/// The measure of one input that a bare name stands for in a one-pass table's columns, in
/// `window_partition` and in `stats=`. Beside the measures' own names, `count` is `count(*)`,
/// `count_values` is `count(x)`, `average` is `avg`, and `p1` to `p99` and `p999` are percentiles.
std::optional<MeasureCall> find_statistic_call(std::string_view name);

/// The columns that `SELECT *` shows in a one-pass table, and the default of `stats=`.
constexpr std::array<std::string_view, 8> kDefaultStatisticNames{
    "count", "sum", "avg", "min", "max", "median", "stddev", "stddevpop"};

/// The declared type of a column of results.
std::string_view get_sql_type(ResultType type);

// The families that make up the list.
std::span<const MeasureDefinition> get_basic_measures();
std::span<const MeasureDefinition> get_shape_measures();
std::span<const MeasureDefinition> get_signal_measures();
std::span<const MeasureDefinition> get_sketch_measures();

}  // namespace hopper
