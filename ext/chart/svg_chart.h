// Renders a line chart as SVG.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chart/calendar_ticks.h"
#include "chart/downsampling.h"
#include "chart/range.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

constexpr std::size_t kMaxChartLineCount = 12;
constexpr int kMinChartWidth = 200;
constexpr int kMinChartHeight = 120;
constexpr int kMaxChartSize = 4000;

struct ChartLine {
  std::string name;
  Buffer<ChartPoint> points;  ///< In any order, and within `LineChart::time_limits`.
};

struct LineChart {
  std::string title;
  int width = 800;
  int height = 400;
  AxisLimits time_limits;
  AxisLimits value_limits;
  /// With a calendar, times are microseconds since 1970; otherwise millionths of a plain number.
  std::optional<CalendarSettings> calendar;
  bool has_legend = false;
  std::vector<ChartLine> lines;
};

/// The result is under 300 KB. It has no script, style sheet, id or reference, so a page can inline
/// any number of charts. An error if `chart.height` is too small for the legend.
std::string render_svg_chart(const LineChart& chart, InterruptChecker& interrupt);

}  // namespace hopper
