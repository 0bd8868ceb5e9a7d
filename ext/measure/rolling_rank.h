#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

/// `rolling_rank(x)`: 1 plus the number of the frame's values that are below the row's own.
std::unique_ptr<FrameEvaluator> create_rolling_rank_evaluator(std::span<const MeasureCall> calls,
                                                              const EvaluatorContext& context);

}  // namespace hopper
