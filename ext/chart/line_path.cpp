#include "chart/line_path.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace hopper {
namespace {

/// In pixels.
constexpr double kMaxDotExtent = 1;

bool is_break(const ChartPoint& point) { return std::isnan(point.value); }

std::string format_point(const ChartPoint& point) {
  return format_coordinate(point.time) + "," + format_coordinate(point.value);
}

void append_run(LinePath& path, std::span<const ChartPoint> run) {
  std::string previous = format_point(run.front());
  const bool is_dot = std::ranges::all_of(run, [&](const ChartPoint& point) {
    return std::abs(point.time - run.front().time) < kMaxDotExtent &&
           std::abs(point.value - run.front().value) < kMaxDotExtent;
  });
  if (is_dot) {
    path.dots += "M" + previous + "h0";
    return;
  }
  path.segments += "M" + previous;
  for (const ChartPoint& point : run) {
    std::string current = format_point(point);
    if (current != previous) path.segments += "L" + current;
    previous = std::move(current);
  }
}

}  // namespace

std::string format_coordinate(double pixels) {
  const auto tenths = static_cast<int>(std::lround(std::clamp(pixels, -99'999.0, 99'999.0) * 10));
  const bool has_decimal = tenths % 10 != 0 && tenths > 0 && tenths < 100'000;
  return has_decimal ? std::format("{}.{}", tenths / 10, tenths % 10) : std::to_string(tenths / 10);
}

LinePath create_line_path(std::span<const ChartPoint> points) {
  LinePath path;
  for (auto begin = points.begin(); begin != points.end();) {
    const auto end = std::find_if(begin, points.end(), is_break);
    if (end != begin) append_run(path, {begin, end});
    begin = std::find_if_not(end, points.end(), is_break);
  }
  return path;
}

}  // namespace hopper
