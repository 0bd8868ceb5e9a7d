#include "measure/registry.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include "support/text.h"

namespace hopper {
namespace {

/// The percent in `p1` to `p99` and `p999`.
std::optional<double> parse_percentile_name(std::string_view name) {
  if (name == "p999") return 99.9;
  if (name.size() < 2 || name.size() > 3 || name[0] != 'p' || name[1] == '0') return std::nullopt;
  unsigned percent = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + 1, end, percent).ptr != end) return std::nullopt;
  return percent;
}

}  // namespace

std::span<const MeasureDefinition* const> get_all_measures() {
  static const std::vector<const MeasureDefinition*> measures = [] {
    std::vector<const MeasureDefinition*> all;
    for (const auto family : {get_basic_measures(), get_shape_measures(), get_signal_measures(),
                              get_sketch_measures()}) {
      for (const MeasureDefinition& definition : family) all.push_back(&definition);
    }
    return all;
  }();
  return measures;
}

const MeasureDefinition* find_measure(std::string_view name) {
  for (const MeasureDefinition* definition : get_all_measures()) {
    if (equals_ignoring_case(definition->name, name)) return definition;
  }
  return nullptr;
}

std::optional<MeasureCall> find_statistic_call(std::string_view name) {
  const std::string lower = lowercase(name);
  if (const std::optional<double> percent = parse_percentile_name(lower)) {
    const MeasureDefinition* percentile = find_measure("percentile");
    return MeasureCall{percentile, percentile->parse_parameters(std::array{Value::real(*percent)})};
  }
  if (lower == "count") return MeasureCall{find_measure(kCountRowsName), {}};
  if (lower == "count_values") return MeasureCall{find_measure("count"), {}};
  const MeasureDefinition* definition = find_measure(lower == "average" ? "avg" : lower);
  if (definition == nullptr || definition->input_types.size() != 1 ||
      definition->max_parameter_count > 0 || definition->name == kCountDistinctName) {
    return std::nullopt;
  }
  return MeasureCall{definition, {}};
}

std::string_view get_sql_type(ResultType type) {
  constexpr std::array<std::string_view, 4> kTypes{"REAL", "INTEGER", "BLOB", ""};
  return kTypes[std::to_underlying(type)];
}

}  // namespace hopper
