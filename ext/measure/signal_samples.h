// The measures that sample a signal at one time: `locf` and `interpolate`.
#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

std::unique_ptr<FrameEvaluator> create_locf_evaluator(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context);
std::unique_ptr<FrameEvaluator> create_interpolate_evaluator(std::span<const MeasureCall> calls,
                                                             const EvaluatorContext& context);

}  // namespace hopper
