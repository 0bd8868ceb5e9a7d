// The options that line_chart and sparkline share.
#pragma once

#include <optional>

#include "arguments/options.h"
#include "chart/range.h"
#include "time/axis.h"

namespace hopper {

/// From `y_min=` and `y_max=`.
AxisLimits read_value_limits(const Options& options);

/// How a chart reads its times, and those that `from=` and `to=` select.
struct ChartTimes {
  Axis axis;
  std::optional<Ticks> from;
  std::optional<Ticks> to;
};

/// Without `now`, that keyword is an error. A repeated clock time is the earliest by default.
ChartTimes read_chart_times(const Options& options, bool has_text_times,
                            std::optional<RawTime> now);

}  // namespace hopper
