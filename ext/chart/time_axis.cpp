#include "chart/time_axis.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "chart/label_text.h"

namespace hopper {
namespace {

constexpr double kMinTickDistance = 60;
constexpr double kMinLabelGap = 12;

bool has_overlap(const std::vector<AxisTick>& ticks, const TimeAxisGeometry& geometry) {
  for (const auto label : {&AxisTick::label, &AxisTick::context_label}) {
    double min_x = 0;
    for (const AxisTick& tick : ticks) {
      if ((tick.*label).empty()) continue;
      const Range extent = geometry.get_label_extent(tick.fraction, tick.*label);
      if (extent.min < min_x) return true;
      min_x = extent.max + kMinLabelGap;
    }
  }
  return false;
}

std::vector<AxisTick> create_number_ticks(Range range, int max_interval_count) {
  const AxisLimits limits{range.min / kMillion, range.max / kMillion};
  return NumberScale({}, limits, max_interval_count).create_ticks();
}

}  // namespace

Range compute_time_range(Range data, const AxisLimits& limits,
                         const std::optional<CalendarSettings>& calendar) {
  const Range range = data.apply_limits(limits);
  // Distinct ticks need a microsecond between them, and more than the rounding error of a double.
  const double min_span = std::max(1.0, std::abs(range.max) * (calendar ? 1e-15 : 1e-12));
  if (range.max - range.min >= min_span) return range;
  if (range.max > range.min || (limits.min && limits.max)) return range.add_padding(min_span, {});
  const double seconds = calendar && calendar->has_only_dates ? double{kSecondsPerDay} : 60;
  return range.add_padding(std::max((calendar ? seconds : 1) * kMillion, min_span), limits);
}

Range TimeAxisGeometry::get_label_extent(double fraction, std::string_view label) const {
  const double width = estimate_text_width(label);
  const double left = std::max(0.0, std::min(get_x(fraction) - width / 2, chart_width - width));
  return {left, left + width};
}

std::vector<AxisTick> create_time_ticks(Range range,
                                        const std::optional<CalendarSettings>& calendar,
                                        const TimeAxisGeometry& geometry) {
  const double plot_width = geometry.plot.max - geometry.plot.min;
  std::vector<AxisTick> ticks;
  for (int count = std::max(3, static_cast<int>(plot_width / kMinTickDistance)); count > 0;
       --count) {
    for (const bool has_first_context : {true, false}) {
      std::vector<AxisTick> candidates =
          calendar ? create_calendar_ticks(range, *calendar, count, has_first_context)
                   : create_number_ticks(range, count);
      if (candidates.empty()) continue;
      if (!has_overlap(candidates, geometry)) return candidates;
      if (has_first_context) ticks = {candidates.front()};
    }
  }
  return ticks;
}

}  // namespace hopper
