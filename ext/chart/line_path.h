#pragma once

#include <span>
#include <string>

#include "chart/downsampling.h"

namespace hopper {

/// A pixel coordinate in at most 6 characters. Far outside the chart, it is clamped.
std::string format_coordinate(double pixels);

/// SVG path data, at most 16 bytes for each point.
struct LinePath {
  std::string segments;
  std::string dots;  ///< Zero-length subpaths, for runs of points that are too short to see.
};

/// `points` are in pixels: `time` is x, and `value` is y.
LinePath create_line_path(std::span<const ChartPoint> points);

}  // namespace hopper
