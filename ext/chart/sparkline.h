#pragma once

#include <span>
#include <string>

#include "chart/range.h"

namespace hopper {

/// One bar character for each value, and a space for NaN. Values beyond `limits` are clamped.
std::string render_sparkline(std::span<const double> values, const AxisLimits& limits);

}  // namespace hopper
