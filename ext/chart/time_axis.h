#pragma once

#include <optional>
#include <vector>

#include "chart/calendar_ticks.h"
#include "chart/number_scale.h"
#include "chart/range.h"

namespace hopper {

/// The range of the time axis. Times are microseconds since 1970 with a `calendar`, and otherwise
/// millionths of a number without a unit.
Range compute_time_range(Range data, const AxisLimits& limits,
                         const std::optional<CalendarSettings>& calendar);

/// The horizontal extents of a chart, in pixels.
struct TimeAxisGeometry {
  Range plot;
  double chart_width;

  [[nodiscard]] double get_x(double fraction) const {
    return plot.min + fraction * (plot.max - plot.min);
  }

  /// The extent of a label that is centred on a tick, but shifted to stay inside the chart.
  [[nodiscard]] Range get_label_extent(double fraction, std::string_view label) const;
};

/// The densest round ticks whose labels do not overlap.
std::vector<AxisTick> create_time_ticks(Range range,
                                        const std::optional<CalendarSettings>& calendar,
                                        const TimeAxisGeometry& geometry);

}  // namespace hopper
