// The two-column statistics, and the measures of a distribution's shape.

#include <array>
#include <utility>

#include "measure/accumulator_adapters.h"
#include "measure/arg_extremum.h"
#include "measure/mode.h"
#include "measure/registry.h"
#include "numeric/comoments.h"
#include "numeric/higher_moments.h"
#include "numeric/weighted_sum.h"

namespace hopper {
namespace {

constexpr std::array kModeInput{InputType::kValue};
constexpr std::array kValueAndNumberInputs{InputType::kValue, InputType::kNumber};

struct PairAccumulator : Comoments {
  static constexpr std::array kInputTypes{InputType::kNumber, InputType::kNumber};

  [[nodiscard]] Value get_result(const MeasureCall& call) const {
    if (call.definition->result_type == ResultType::kInteger) {
      return Value::integer(static_cast<std::int64_t>(get_count()));
    }
    return Value::real(compute_statistic(static_cast<PairStatistic>(call.definition->variant)));
  }
};

struct WeightedAverageAccumulator : WeightedSum {
  static constexpr std::array kInputTypes{InputType::kNumber, InputType::kNumber};

  [[nodiscard]] double get_result(const MeasureCall& /*call*/) const { return compute_average(); }
};

struct ShapeAccumulator : HigherMoments {
  static constexpr std::array kInputTypes{InputType::kNumber};
  static constexpr std::uint8_t kSkewness = 0;
  static constexpr std::uint8_t kKurtosis = 1;

  [[nodiscard]] double get_result(const MeasureCall& call) const {
    return call.definition->variant == kSkewness ? compute_skewness() : compute_kurtosis();
  }
};

/// The name in a signature such as `corr(y, x)`.
constexpr std::string_view get_name(std::string_view signature) {
  return signature.substr(0, signature.find('('));
}

template <class Accumulator>
constexpr MeasureDefinition define_statistic(std::string_view signature, std::uint8_t variant = 0,
                                             ResultType result_type = ResultType::kReal) {
  return define_measure<Accumulator>({.name = get_name(signature),
                                      .signature = signature,
                                      .input_types = Accumulator::kInputTypes,
                                      .result_type = result_type,
                                      .is_sql_function = true,
                                      .variant = variant});
}

constexpr MeasureDefinition define_pair_statistic(std::string_view signature,
                                                  PairStatistic statistic) {
  return define_statistic<PairAccumulator>(signature, std::to_underlying(statistic));
}

template <Extremum kExtremum>
constexpr MeasureDefinition define_arg_extremum(std::string_view signature) {
  using Factories = ArgExtremumFactories<kExtremum>;
  return {.name = get_name(signature),
          .signature = signature,
          .input_types = kValueAndNumberInputs,
          .result_type = ResultType::kInputValue,
          .depends_on_event_order = true,
          .is_sql_function = true,
          .create_evaluator = Factories::create_evaluator,
          .create_row_accumulator = Factories::create_row_accumulator,
          .create_partial_aggregate = Factories::create_partial_aggregate};
}

constexpr std::array kShapeMeasures{
    define_statistic<WeightedAverageAccumulator>("weighted_avg(x, weight)"),
    MeasureDefinition{.name = "mode",
                      .signature = "mode(x)",
                      .input_types = kModeInput,
                      .result_type = ResultType::kInputValue,
                      .is_sql_function = true,
                      .create_evaluator = create_mode_evaluator,
                      .create_row_accumulator = create_mode_accumulator},
    define_statistic<ShapeAccumulator>("skewness(x)", ShapeAccumulator::kSkewness),
    define_statistic<ShapeAccumulator>("kurtosis(x)", ShapeAccumulator::kKurtosis),
    define_arg_extremum<Extremum::kMinimum>("arg_min(x, y)"),
    define_arg_extremum<Extremum::kMaximum>("arg_max(x, y)"),
    define_pair_statistic("covar_samp(y, x)", PairStatistic::kSampleCovariance),
    define_pair_statistic("covar_pop(y, x)", PairStatistic::kPopulationCovariance),
    define_pair_statistic("corr(y, x)", PairStatistic::kCorrelation),
    define_pair_statistic("regr_slope(y, x)", PairStatistic::kSlope),
    define_pair_statistic("regr_intercept(y, x)", PairStatistic::kIntercept),
    define_pair_statistic("regr_r2(y, x)", PairStatistic::kSquaredCorrelation),
    define_statistic<PairAccumulator>("regr_count(y, x)", 0, ResultType::kInteger),
    define_pair_statistic("regr_avgx(y, x)", PairStatistic::kAverageX),
    define_pair_statistic("regr_avgy(y, x)", PairStatistic::kAverageY),
    define_pair_statistic("regr_sxx(y, x)", PairStatistic::kSumOfSquaresX),
    define_pair_statistic("regr_sxy(y, x)", PairStatistic::kSumOfProducts),
    define_pair_statistic("regr_syy(y, x)", PairStatistic::kSumOfSquaresY),
};

}  // namespace

std::span<const MeasureDefinition> get_shape_measures() { return kShapeMeasures; }

}  // namespace hopper
