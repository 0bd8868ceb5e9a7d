#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "chart/range.h"
#include "support/interrupt_checker.h"

namespace hopper {

struct ChartPoint {
  double time;
  double value;  ///< NaN breaks the line.
};

/// The points to draw, by time and then value, whatever their order in `points`. At most
/// 4 * `column_count` of them have a value. If there are more, `time_range` is split into that many
/// columns, and each keeps its first, last, lowest and highest point: the M4 method (Jugel et al.,
/// 2014), which is linear and loses no extreme.
std::vector<ChartPoint> downsample_line(std::span<const ChartPoint> points, Range time_range,
                                        std::size_t column_count, InterruptChecker& interrupt);

}  // namespace hopper
