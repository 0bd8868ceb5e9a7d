#pragma once

#include <optional>
#include <span>

#include "measure/rank_tracker.h"
#include "measure/sorted_values.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// The `mad` of a frame whose values come one at a time. A frame read once costs two selections,
/// O(n). From the second read on, it is kept sorted.
class MadTracker {
 public:
  void add(double x);
  /// `x` is in the frame.
  void remove(double x);

  /// `frame` lists all values.
  double compute(std::span<const double> frame, InterruptChecker& interrupt);

 private:
  double select_median(std::span<const double> values, InterruptChecker& interrupt);

  std::optional<SortedValues> sorted_;
  std::size_t run_start_ = 0;
  bool has_result_ = false;
  bool has_changed_ = false;
  double result_ = kUndefined;
  RankTracker selection_;
  Buffer<double> deviations_;
};

}  // namespace hopper
