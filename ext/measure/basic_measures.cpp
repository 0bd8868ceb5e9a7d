#include <array>

#include "measure/count_measures.h"
#include "measure/extremum_measures.h"
#include "measure/first_last_measures.h"
#include "measure/moment_measures.h"
#include "measure/order_measures.h"
#include "measure/registry.h"

namespace hopper {
namespace {

/// A measure whose name is SQLite's own in plain SQL, or has other arguments there.
MeasureDefinition name_measure(std::string_view name, std::string_view signature) {
  MeasureDefinition definition;
  definition.name = name;
  definition.signature = signature;
  return definition;
}

/// A measure that is also a SQL function.
MeasureDefinition name_function(std::string_view signature) {
  MeasureDefinition definition = name_measure(signature.substr(0, signature.find('(')), signature);
  definition.is_sql_function = true;
  return definition;
}

}  // namespace

std::span<const MeasureDefinition> get_basic_measures() {
  using enum MomentStatistic;
  using enum OrderStatistic;
  static const std::array measures{
      define_row_count(name_measure(kCountRowsName, "count(*)")),
      define_value_count(name_measure("count", "count(x)")),
      define_distinct_count(name_measure(kCountDistinctName, "count(DISTINCT x)")),
      define_moment_measure(kSum, name_measure("sum", "sum(x)")),
      define_moment_measure(kAverage, name_measure("avg", "avg(x)")),
      define_min(name_measure("min", "min(x)")),
      define_max(name_measure("max", "max(x)")),
      define_first(name_measure("first", "first(x)")),
      define_last(name_measure("last", "last(x)")),
      define_order_measure(kMedian, name_function("median(x)")),
      define_order_measure(kPercentile, name_function("percentile(x, percent)")),
      define_order_measure(kPercentileCont, name_function("percentile_cont(x, fraction)")),
      define_order_measure(kPercentileDisc, name_function("percentile_disc(x, fraction)")),
      define_order_measure(kMad, name_function("mad(x)")),
      define_moment_measure(kSampleDeviation, name_function("stddev(x)")),
      define_moment_measure(kSampleDeviation, name_function("stddev_samp(x)")),
      define_moment_measure(kSampleDeviation, name_function("stdev(x)")),
      define_moment_measure(kPopulationDeviation, name_function("stddevpop(x)")),
      define_moment_measure(kPopulationDeviation, name_function("stddev_pop(x)")),
      define_moment_measure(kSampleVariance, name_function("variance(x)")),
      define_moment_measure(kSampleVariance, name_function("var_samp(x)")),
      define_moment_measure(kPopulationVariance, name_function("var_pop(x)")),
  };
  return measures;
}

}  // namespace hopper
