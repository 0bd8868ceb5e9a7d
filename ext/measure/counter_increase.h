#pragma once

#include <cmath>
#include <memory>
#include <span>

#include "measure/measure.h"

namespace hopper {

/// The value from which a counter grew to `later`: `earlier`, or 0 after a restart. A decrease of
/// less than a tenth is a correction and not a restart.
inline double get_counter_base(double earlier, double later) {
  // Near the threshold, both the difference and its product with 10 are exact.
  return later >= earlier || 10 * (earlier - later) < std::abs(earlier) ? earlier : 0;
}

/// `increase(x)`: the exact sum of each value's growth from the value before it.
std::unique_ptr<FrameEvaluator> create_increase_evaluator(std::span<const MeasureCall> calls,
                                                          const EvaluatorContext& context);

}  // namespace hopper
