// The median of the absolute deviations from the median.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numeric/quantile.h"

namespace hopper {

/// x - center, which is 0 for two equal infinities.
inline double subtract_center(double x, double center) { return x == center ? 0 : x - center; }

/// From `get_value(rank)` over `count` values with this `median`, with O(log count) calls.
///
/// The half of the values nearest to the median are adjacent in sorted order. `run_start` is the
/// rank at which that run starts: an estimate on entry, and the exact rank on return.
template <class GetValue>
double compute_mad(std::size_t count, double median, std::size_t& run_start, GetValue&& get_value) {
  if (std::isnan(median)) return kUndefined;
  const auto get_offset = [&](std::size_t rank) {
    return subtract_center(get_value(rank), median);
  };
  const std::size_t run_span = (count - 1) / 2;

  // An exponential search for the first run whose right end is at least as far out as its left.
  std::size_t low = 0;
  std::size_t high = count - run_span - 1;
  double right_of_high = kUndefined;
  double left_before_low = kInfinity;
  for (std::size_t probe = run_start, step = 1; low < high; step = std::min(2 * step, count)) {
    if (probe < low || probe >= high) probe = low + (high - low) / 2;
    const double left = -get_offset(probe);
    const double right = get_offset(probe + run_span);
    if (right >= left) {
      high = probe;
      right_of_high = right;
      probe -= step;
    } else {
      low = probe + 1;
      left_before_low = left;
      probe += step;
    }
  }
  if (std::isnan(right_of_high)) right_of_high = get_offset(high + run_span);
  run_start = low;

  // That run or the one before it holds the nearest values; the next nearest is just outside.
  const double middle = std::min(right_of_high, left_before_low);
  if (count % 2 == 1) return middle + 0.0;
  double next = std::max(right_of_high, left_before_low);
  if (left_before_low < right_of_high) {
    if (low > 1) next = std::min(next, -get_offset(low - 2));
  } else if (low + run_span + 1 < count) {
    next = std::min(next, get_offset(low + run_span + 1));
  }
  return compute_midpoint(middle, next);
}

}  // namespace hopper
