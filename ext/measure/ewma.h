// `ewma(x, 'alpha=…')` and `ewma(x, 'half_life=…')`: the exponentially weighted moving average.
#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

/// Sets `number` for `alpha=`, and `duration` for `half_life=`.
MeasureParameters parse_ewma_decay(std::span<const Value> parameters);

std::unique_ptr<FrameEvaluator> create_ewma_evaluator(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context);

/// An error for `half_life=`, because rows have no times.
std::unique_ptr<RowAccumulator> create_ewma_accumulator(const MeasureCall& call,
                                                        InterruptChecker& interrupt);

}  // namespace hopper
