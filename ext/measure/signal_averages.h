// The measures that average a signal over a window's time: `time_weighted_avg` and `rate`.
#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

/// Reads `'locf'` or `'linear'`, or nothing for the former.
MeasureParameters parse_time_weighting(std::span<const Value> parameters);

std::unique_ptr<FrameEvaluator> create_time_weighted_evaluator(std::span<const MeasureCall> calls,
                                                               const EvaluatorContext& context);
std::unique_ptr<FrameEvaluator> create_rate_evaluator(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context);

}  // namespace hopper
