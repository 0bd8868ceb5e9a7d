#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "chart/range.h"

namespace hopper {

struct AxisTick {
  double fraction;  ///< The position on the axis, from 0 to 1.
  std::string label;
  std::string context_label;  ///< The day, year or zone, where it differs from the last tick's.
};

/// A linear axis with ticks at the multiples of 1, 2 or 5 times a power of ten.
class NumberScale {
 public:
  /// Covers `data`, and extends to a round value where there is no limit. There are at least two
  /// ticks, and about `max_interval_count` intervals between them, or fewer.
  NumberScale(Range data, const AxisLimits& limits, int max_interval_count);

  /// 0 at the lower end of the axis, and 1 at the upper end.
  [[nodiscard]] double get_fraction(double value) const {
    return range_.get_fraction(normalize_value(value));
  }

  [[nodiscard]] std::vector<AxisTick> create_ticks() const;

 private:
  /// Sets the step and the tick indexes, and extends `range_`.
  void select_ticks(const AxisLimits& limits, int max_interval_count, double tolerance);

  // Two factors, since 10^-exponent_ may exceed the range of a double.
  [[nodiscard]] double normalize_value(double value) const {
    return value * first_factor_ * second_factor_;
  }

  int exponent_;  ///< Normalized values are in units of 10^exponent_, so nothing overflows.
  double first_factor_;
  double second_factor_;
  Range range_;  ///< Normalized.
  // The normalized distance between ticks is step_digit_ * 10^step_exponent_.
  int step_digit_ = 1;
  int step_exponent_ = 0;
  std::int64_t first_tick_index_ = 0;
  std::int64_t last_tick_index_ = 0;
};

}  // namespace hopper
