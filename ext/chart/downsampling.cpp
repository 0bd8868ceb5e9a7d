#include "chart/downsampling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace hopper {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kBreak = std::numeric_limits<double>::quiet_NaN();

/// Among points of one time, a break comes last.
bool is_earlier(const ChartPoint& a, const ChartPoint& b) {
  if (a.time != b.time) return a.time < b.time;
  return !std::isnan(a.value) && !(a.value >= b.value);
}

bool is_lower(const ChartPoint& a, const ChartPoint& b) {
  return a.value != b.value ? a.value < b.value : a.time < b.time;
}

class ColumnSummary {
 public:
  void add_point(const ChartPoint& point) {
    if (std::isnan(point.value)) return break_times_.include_value(point.time);
    if (is_earlier(point, first_)) first_ = point;
    if (is_earlier(last_, point)) last_ = point;
    if (is_lower(point, lowest_)) lowest_ = point;
    if (is_lower(highest_, point)) highest_ = point;
  }

  // A break between the first and the last point is narrower than the stroke, and is omitted.
  void append_points(std::vector<ChartPoint>& output) const {
    if (break_times_.min < first_.time) output.push_back({break_times_.min, kBreak});
    if (first_.time == kInfinity) return;
    std::array points{first_, lowest_, highest_, last_};
    std::ranges::sort(points, is_earlier);
    output.append_range(points);
    if (break_times_.max >= last_.time) output.push_back({break_times_.max, kBreak});
  }

 private:
  ChartPoint first_{kInfinity, 0};
  ChartPoint last_{-kInfinity, 0};
  ChartPoint lowest_{kInfinity, kInfinity};
  ChartPoint highest_{-kInfinity, -kInfinity};
  Range break_times_;
};

}  // namespace

std::vector<ChartPoint> downsample_line(std::span<const ChartPoint> points, Range time_range,
                                        std::size_t column_count, InterruptChecker& interrupt) {
  std::vector<ChartPoint> output;
  if (points.size() <= 4 * column_count) {
    output.assign_range(points);
    std::ranges::sort(output, is_earlier);
    return output;
  }
  std::vector<ColumnSummary> columns(column_count);
  const double scale = static_cast<double>(column_count) / (time_range.max - time_range.min);
  interrupt.for_each(0, points.size(), [&](std::size_t i) {
    const auto index = static_cast<std::size_t>((points[i].time - time_range.min) * scale);
    columns[std::min(index, column_count - 1)].add_point(points[i]);
  });
  for (const ColumnSummary& column : columns) column.append_points(output);
  return output;
}

}  // namespace hopper
