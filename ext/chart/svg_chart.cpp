#include "chart/svg_chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <string_view>

#include "chart/label_text.h"
#include "chart/legend.h"
#include "chart/line_path.h"
#include "chart/time_axis.h"
#include "support/error.h"

namespace hopper {
namespace {

// The background is transparent. Each color has a contrast of at least 3:1 with both white and
// near-black, and the text of 4:1.
constexpr std::string_view kTextColor = "#747a83";
constexpr std::array<std::string_view, kMaxChartLineCount> kLineColors{
    "#2f7ed8", "#e06c00", "#2e9e44", "#dc3545", "#9460d8", "#109ea8",
    "#e055b0", "#9a9400", "#9c6240", "#7f8c9b", "#5a5ae6", "#1f7a66"};

// In pixels.
constexpr double kMargin = 10;
constexpr double kRightMargin = 20;
constexpr double kTitleFontSize = 15;
constexpr double kTitleHeight = 26;
constexpr double kTimeLabelsHeight = 36;
constexpr double kValueLabelGap = 6;
constexpr double kMinPlotHeight = 32;
constexpr double kMinValueTickDistance = 36;
constexpr double kDotRadius = 3;

/// Of all lines together. At 16 bytes each, they leave 60 KB for the labels.
constexpr std::size_t kMaxDrawnPointCount = 15'000;

class SvgRenderer {
 public:
  SvgRenderer(const LineChart& chart, InterruptChecker& interrupt)
      : chart_(chart), interrupt_(interrupt), plot_y_{kMargin, chart.height - kTimeLabelsHeight} {}

  std::string render_chart() && {
    append_markup(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(role="img" font-family="Arial,Helvetica,sans-serif" font-size="{2}" fill="{3}">)",
        chart_.width, chart_.height, kLabelFontSize, kTextColor);
    if (!chart_.title.empty()) render_title();
    Range times;
    Range values;
    for (const ChartLine& line : chart_.lines) {
      interrupt_.for_each(0, line.points.size(), [&](std::size_t i) {
        times.include_value(line.points[i].time);
        values.include_value(line.points[i].value);
      });
    }
    if (values.empty()) {
      append_text(chart_.width / 2.0, (plot_y_.min + chart_.height) / 2, "middle", "No data");
    } else {
      render_plot(compute_time_range(times, chart_.time_limits, chart_.calendar), values);
    }
    return std::move(svg_) + "</svg>\n";
  }

 private:
  template <class... Args>
  void append_markup(std::format_string<Args...> format, Args&&... args) {
    svg_ += std::format(format, std::forward<Args>(args)...) + '\n';
  }

  void append_text(double x, double y, std::string_view anchor, std::string_view text) {
    append_markup(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", format_coordinate(x),
                  format_coordinate(y), anchor, escape_xml(text));
  }

  void append_rules(std::string_view path, double opacity) {
    append_markup(R"(<path d="{}" stroke="{}" stroke-opacity="{}"/>)", path, kTextColor, opacity);
  }

  void render_title() {
    constexpr double kBoldFactor = 1.1;
    const std::string title = escape_xml(truncate_text(
        sanitize_text(chart_.title), chart_.width - 2 * kMargin, kTitleFontSize * kBoldFactor));
    append_markup("<title>{}</title>", title);
    append_markup(R"(<text x="{}" y="{}" font-size="{}" font-weight="bold">{}</text>)", kMargin,
                  kTitleHeight - 6, kTitleFontSize, title);
    plot_y_.min += kTitleHeight;
  }

  void render_plot(Range time_range, Range values) {
    if (chart_.has_legend) render_legend();
    const auto interval_count =
        static_cast<int>((plot_y_.max - plot_y_.min) / kMinValueTickDistance);
    const NumberScale value_scale(values, chart_.value_limits, std::clamp(interval_count, 2, 12));
    render_value_axis(value_scale.create_ticks());
    render_time_axis(create_time_ticks(time_range, chart_.calendar, geometry_));

    // A nested viewport clips values beyond the limits, and needs no id as a clipPath does.
    const std::array box{geometry_.plot.min - kDotRadius, plot_y_.min - kDotRadius,
                         geometry_.plot.max - geometry_.plot.min + 2 * kDotRadius,
                         plot_y_.max - plot_y_.min + 2 * kDotRadius};
    append_markup(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}" )"
                  R"(fill="none" stroke-linecap="round" stroke-linejoin="round">)",
                  box[0], box[1], box[2], box[3]);
    for (std::size_t i = 0; i < chart_.lines.size(); ++i) render_line(i, time_range, value_scale);
    append_markup("</svg>");
  }

  void render_legend() {
    std::vector<std::string> names;
    names.reserve(chart_.lines.size());
    for (const ChartLine& line : chart_.lines) names.push_back(sanitize_text(line.name));
    const auto max_row_count = static_cast<int>((plot_y_.max - plot_y_.min) / 3 / kLegendRowHeight);
    const std::vector<LegendEntry> entries =
        lay_out_legend(names, chart_.width - 2 * kMargin, std::max(1, max_row_count));
    const double legend_height = (entries.back().row + 1) * kLegendRowHeight + 4;
    plot_y_.max -= legend_height;
    if (const double deficit = kMinPlotHeight - (plot_y_.max - plot_y_.min); deficit > 0) {
      fail("height={} is too small for the legend; use height={} or more", chart_.height,
           chart_.height + deficit);
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const double x = kMargin + entries[i].x;
      const double baseline =
          chart_.height - legend_height + 14 + entries[i].row * kLegendRowHeight;
      append_markup(R"(<rect x="{}" y="{}" width="14" height="4" rx="2" fill="{}"/>)",
                    format_coordinate(x), baseline - 6, kLineColors[i]);
      append_text(x + kLegendSwatchWidth, baseline, "start", entries[i].label);
    }
  }

  [[nodiscard]] double get_y(double fraction) const {
    return plot_y_.max - fraction * (plot_y_.max - plot_y_.min);
  }

  void render_value_axis(const std::vector<AxisTick>& ticks) {
    double label_width = 0;
    for (const AxisTick& tick : ticks) {
      label_width = std::max(label_width, std::ceil(estimate_text_width(tick.label)));
    }
    geometry_ = {.plot = {std::min(kMargin + label_width + kValueLabelGap, chart_.width - 40.0),
                          chart_.width - kRightMargin},
                 .chart_width = static_cast<double>(chart_.width)};
    std::string grid;
    double max_y = chart_.height;
    for (const AxisTick& tick : ticks) {
      const double y = get_y(tick.fraction);
      grid += std::format("M{},{}H{}", geometry_.plot.min, std::round(y) + 0.5, geometry_.plot.max);
      if (y > max_y) continue;
      append_text(geometry_.plot.min - kValueLabelGap, y + 4, "end", tick.label);
      max_y = y - kLabelFontSize - 3;
    }
    append_rules(grid, 0.22);
  }

  void render_time_axis(const std::vector<AxisTick>& ticks) {
    std::string axis =
        std::format("M{},{}H{}", geometry_.plot.min, plot_y_.max + 0.5, geometry_.plot.max);
    for (const AxisTick& tick : ticks) {
      axis +=
          std::format("M{},{}v5", std::floor(geometry_.get_x(tick.fraction)) + 0.5, plot_y_.max);
      const auto append_label = [&](const std::string& label, double offset) {
        const Range extent = geometry_.get_label_extent(tick.fraction, label);
        append_text((extent.min + extent.max) / 2, plot_y_.max + offset, "middle", label);
      };
      append_label(tick.label, 18);
      if (!tick.context_label.empty()) append_label(tick.context_label, 32);
    }
    append_rules(axis, 0.7);
  }

  void render_line(std::size_t index, Range time_range, const NumberScale& value_scale) {
    // Two columns a pixel stay exact on a high-density display.
    const auto plot_width = static_cast<std::size_t>(geometry_.plot.max - geometry_.plot.min);
    const std::size_t column_count =
        std::min(2 * plot_width, kMaxDrawnPointCount / 4 / chart_.lines.size());
    std::vector<ChartPoint> points =
        downsample_line(chart_.lines[index].points, time_range, column_count, interrupt_);
    for (ChartPoint& point : points) {
      point = {geometry_.get_x(time_range.get_fraction(point.time)),
               get_y(value_scale.get_fraction(point.value))};
    }
    const LinePath path = create_line_path(points);
    const auto append_path = [&](const std::string& data, double stroke_width) {
      if (data.empty()) return;
      append_markup(R"(<path d="{}" stroke="{}" stroke-width="{}"/>)", data, kLineColors[index],
                    stroke_width);
    };
    const bool is_dense = points.size() > plot_width;
    append_path(path.segments, is_dense ? 1 : 1.75);
    append_path(path.dots, is_dense ? kDotRadius : 2 * kDotRadius);
  }

  const LineChart& chart_;
  InterruptChecker& interrupt_;
  std::string svg_;
  Range plot_y_;  ///< From the top of the plot to its bottom.
  TimeAxisGeometry geometry_{};
};

}  // namespace

std::string render_svg_chart(const LineChart& chart, InterruptChecker& interrupt) {
  return SvgRenderer(chart, interrupt).render_chart();
}

}  // namespace hopper
