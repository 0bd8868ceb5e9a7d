// Quantiles of `count` values, given access to them by zero-based rank.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "numeric/undefined.h"

namespace hopper {

/// low + weight * (high - low) within 1 ulp, without overflow; the nearest REAL at the midpoint.
double interpolate(double low, double high, double weight);

/// The same for a weight of 0.5.
inline double compute_midpoint(double low, double high) {
  const double sum = low + high;
  return std::isfinite(sum) ? sum / 2 + 0.0 : interpolate(low, high, 0.5);
}

struct ValuePair {
  double low;
  double high;
};

struct Quantile {
  double fraction = 0.5;
  bool is_discrete = false;

  /// Linear interpolation at the rank fraction * (count - 1), or the value at its floor if
  /// `is_discrete`. `get_values(rank, step)` returns the values at `rank` and at `rank + step`.
  template <std::invocable<std::size_t, std::size_t> GetValues>
  [[nodiscard, gnu::always_inline]] double compute(std::size_t count,
                                                   GetValues&& get_values) const {
    if (count == 0) return kUndefined;
    if (fraction == 0.5 && !is_discrete) {
      // No branch on the parity of `count`, which is unpredictable.
      const ValuePair middle = get_values((count - 1) / 2, 1 - count % 2);
      return compute_midpoint(middle.low, middle.high);
    }
    const double rank = fraction * static_cast<double>(static_cast<std::int64_t>(count - 1));
    const auto whole_rank = static_cast<std::int64_t>(rank);
    const double weight = is_discrete ? 0 : rank - static_cast<double>(whole_rank);
    const ValuePair pair = get_values(static_cast<std::size_t>(whole_rank), weight == 0 ? 0 : 1);
    return weight == 0 ? pair.low : interpolate(pair.low, pair.high, weight);
  }

  /// The same from `get_value(rank)`.
  template <std::invocable<std::size_t> GetValue>
  [[nodiscard, gnu::always_inline]] double compute(std::size_t count, GetValue&& get_value) const {
    return compute(count, [&](std::size_t rank, std::size_t step) {
      const double low = get_value(rank);
      return ValuePair{low, step == 0 ? low : get_value(rank + 1)};
    });
  }
};

constexpr Quantile kMedianQuantile;

}  // namespace hopper
