#pragma once

#include <cmath>

namespace hopper {

/// The value at `fraction`, from 0 to 1, of the line from `start` to `end`. It is exact at both
/// ends and where they are equal, and never overflows. Between the ends, an infinite one decides.
inline double interpolate_linearly(double start, double end, double fraction) {
  if (std::isfinite(start) && std::isfinite(end)) return std::lerp(start, end, fraction);
  return fraction == 0 ? start : fraction == 1 ? end : start + end;
}

}  // namespace hopper
