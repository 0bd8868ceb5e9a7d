#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace hopper {

/// The bounds of an axis that the user has fixed.
struct AxisLimits {
  std::optional<double> min;
  std::optional<double> max;
};

/// A closed interval, empty by default.
struct Range {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool empty() const { return min > max; }

  /// Ignores NaN and infinities.
  void include_value(double value) {
    if (!std::isfinite(value)) return;
    min = std::min(min, value);
    max = std::max(max, value);
  }

  /// The result is not empty. It is a single value if the range lies beyond the only limit.
  [[nodiscard]] Range apply_limits(const AxisLimits& limits) const {
    Range range = *this;
    if (limits.min) range.include_value(*limits.min);
    if (limits.max) range.include_value(*limits.max);
    if (range.empty()) return {0, 0};
    return {limits.min.value_or(range.min), limits.max.value_or(range.max)};
  }

  /// Moves each bound that is not fixed outward by `padding`.
  [[nodiscard]] Range add_padding(double padding, const AxisLimits& limits) const {
    return {limits.min ? min : min - padding, limits.max ? max : max + padding};
  }

  /// 0 at `min`, and 1 at `max`.
  [[nodiscard]] double get_fraction(double value) const { return (value - min) / (max - min); }
};

}  // namespace hopper
