// sparkline(series [, width [, options…]]): the averages over equal slices of time, as bars.

#include "chart/sparkline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "arguments/number.h"
#include "functions/chart_options.h"
#include "functions/registry.h"
#include "numeric/total.h"
#include "series/series_reader.h"
#include "support/error.h"

namespace hopper {
namespace {

constexpr std::int64_t kDefaultSparklineWidth = 40;
constexpr std::int64_t kMaxSparklineWidth = 1000;

/// Calls `visit(time, value)` for the events of all keys with `from <= time < to`.
template <class Visit>
void for_each_selected_event(SeriesReader series, const ChartTimes& times,
                             InterruptChecker& interrupt, Visit visit) {
  const Ticks from = times.from.value_or(-kFarFuture);
  const Ticks to = times.to.value_or(kFarFuture);
  while (series.next_key()) {
    series.for_each_event(interrupt, [&](RawTime raw_time, double value) {
      const Ticks time = times.axis.read(raw_time);
      if (time >= from && time < to) visit(time, value);
    });
  }
}

struct TimeSlices {
  Ticks start;
  Ticks span;
  std::size_t count;
};

TimeSlices compute_time_slices(const SeriesReader& series, const ChartTimes& times,
                               std::size_t width, InterruptChecker& interrupt) {
  if (times.from && times.to) return {*times.from, *times.to - *times.from, width};
  Ticks first = kFarFuture;
  Ticks last = -kFarFuture;
  std::size_t event_count = 0;
  for_each_selected_event(series, times, interrupt, [&](Ticks time, double /*value*/) {
    first = std::min(first, time);
    last = std::max(last, time);
    ++event_count;
  });
  const Ticks start = times.from.value_or(first);
  return {start, std::max<Ticks>(times.to.value_or(last) - start, 1), std::min(width, event_count)};
}

/// NaN for a slice without values.
std::vector<double> compute_slice_averages(const SeriesReader& series, const ChartTimes& times,
                                           std::size_t width, InterruptChecker& interrupt) {
  const TimeSlices slices = compute_time_slices(series, times, width, interrupt);
  std::vector<Total> totals(slices.count);
  const Int128 count = slices.count;
  for_each_selected_event(series, times, interrupt, [&](Ticks time, double value) {
    if (std::isnan(value)) return;
    const Int128 index = floor_div((time - slices.start) * count, slices.span);
    totals[static_cast<std::size_t>(std::min(index, count - 1))].apply<Change::kAdd>(value);
  });
  std::vector<double> averages(totals.size());
  std::ranges::transform(totals, averages.begin(), &Total::get_average);
  return averages;
}

class Sparkline {
 public:
  Value operator()(Arguments arguments, sqlite3_context* context) {
    if (arguments.size() == 0) {
      fail("wrong number of arguments; use sparkline(series [, width [, options…]])");
    }
    const std::int64_t width = arguments.size() > 1
                                   ? read_count(arguments[1], "width", kMaxSparklineWidth)
                                   : kDefaultSparklineWidth;
    std::vector<Value> option_values;
    for (std::size_t i = 2; i < arguments.size(); ++i) option_values.push_back(arguments[i]);
    const Options options(option_values, "y_min, y_max, from, to, timezone");
    const AxisLimits value_limits = read_value_limits(options);
    if (arguments[0].is_null()) return {};

    const SeriesReader series(arguments[0]);
    const ChartTimes times =
        read_chart_times(options, series.get_time_type() == SeriesTimes::kText, std::nullopt);
    InterruptChecker interrupt = make_interrupt_checker(sqlite3_context_db_handle(context));
    line_ = render_sparkline(
        compute_slice_averages(series, times, static_cast<std::size_t>(width), interrupt),
        value_limits);
    return Value::text(line_);
  }

 private:
  std::string line_;
};

constexpr std::array kSparklineFunctions{scalar<Sparkline>("sparkline", kAnyArity)};

}  // namespace

std::span<const Function> get_sparkline_functions() { return kSparklineFunctions; }

}  // namespace hopper
