// `mode(x)`: the most frequent value, of any type. Values are equal and ordered as under BINARY
// collation.
#pragma once

#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

std::unique_ptr<FrameEvaluator> create_mode_evaluator(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context);
std::unique_ptr<RowAccumulator> create_mode_accumulator(const MeasureCall& call,
                                                        InterruptChecker& interrupt);

}  // namespace hopper
