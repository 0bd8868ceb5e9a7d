#pragma once

#include <cstddef>
#include <span>

namespace hopper {

/// How many of the sorted values are below `x`. Branchless: the comparisons are unpredictable.
inline std::size_t count_below(std::span<const double> sorted, double x) {
  if (sorted.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t remaining = sorted.size(); remaining > 1; remaining -= remaining / 2) {
    first += remaining / 2 * static_cast<std::size_t>(sorted[first + remaining / 2 - 1] < x);
  }
  return first + static_cast<std::size_t>(sorted[first] < x);
}

}  // namespace hopper
