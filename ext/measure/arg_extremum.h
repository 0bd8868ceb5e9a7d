// `arg_min(x, y)` and `arg_max(x, y)`: x in the earliest row with the lowest or highest y.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

enum class Extremum : std::uint8_t { kMinimum, kMaximum };

/// The factories of a `MeasureDefinition`.
template <Extremum kExtremum>
struct ArgExtremumFactories {
  static std::unique_ptr<FrameEvaluator> create_evaluator(std::span<const MeasureCall> calls,
                                                          const EvaluatorContext& context);
  static std::unique_ptr<RowAccumulator> create_row_accumulator(const MeasureCall& call,
                                                                InterruptChecker& interrupt);
  static std::unique_ptr<PartialAggregate> create_partial_aggregate(const MeasureCall& call);
};

extern template struct ArgExtremumFactories<Extremum::kMinimum>;
extern template struct ArgExtremumFactories<Extremum::kMaximum>;

}  // namespace hopper
