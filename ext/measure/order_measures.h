// The median, percentiles and the median absolute deviation.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "measure/measure.h"
#include "numeric/quantile.h"

namespace hopper {

enum class OrderStatistic : std::uint8_t {
  kMin,
  kMax,
  kMedian,
  kPercentile,      ///< Interpolated, at a percent.
  kPercentileCont,  ///< Interpolated, at a fraction.
  kPercentileDisc,  ///< The value at or below a fraction's rank.
  kMad,
};

inline OrderStatistic get_order_statistic(const MeasureCall& call) {
  return static_cast<OrderStatistic>(call.definition->variant);
}

/// That of `mad` is the median.
inline Quantile get_quantile(const MeasureCall& call) {
  switch (get_order_statistic(call)) {
    using enum OrderStatistic;
    case kMin:
      return {.fraction = 0};
    case kMax:
      return {.fraction = 1};
    case kMedian:
    case kMad:
      return kMedianQuantile;
    case kPercentileDisc:
      return {.fraction = call.parameters.number, .is_discrete = true};
    default:
      return {.fraction = call.parameters.number};
  }
}

MeasureDefinition define_order_measure(OrderStatistic statistic, MeasureDefinition definition);

std::unique_ptr<FrameEvaluator> create_order_evaluator(std::span<const MeasureCall> calls,
                                                       const EvaluatorContext& context);

}  // namespace hopper
