#include "functions/chart_options.h"

#include <cmath>
#include <string_view>

#include "arguments/number.h"
#include "arguments/time_options.h"
#include "support/error.h"

namespace hopper {
namespace {

std::optional<double> read_value_limit(const Options& options, std::string_view name) {
  const std::optional<std::string_view> text = options.get_value(name);
  if (!text) return std::nullopt;
  const double limit = parse_number(*text).value_or(Value()).nearest_real();
  if (!std::isfinite(limit)) {
    fail("{0}={1} is not a finite number; give one such as '{0}=2.5', or omit the option", name,
         quote_text(*text));
  }
  return limit;
}

[[noreturn]] void fail_empty_range(const Options& options, std::string_view lower_name,
                                   std::string_view upper_name) {
  fail("{0}={1} is not less than {2}={3}; decrease {0}= or increase {2}=", lower_name,
       quote_text(options.get_value(lower_name).value_or("")), upper_name,
       quote_text(options.get_value(upper_name).value_or("")));
}

}  // namespace

AxisLimits read_value_limits(const Options& options) {
  const AxisLimits limits{read_value_limit(options, "y_min"), read_value_limit(options, "y_max")};
  if (limits.min && limits.max && *limits.min >= *limits.max) {
    fail_empty_range(options, "y_min", "y_max");
  }
  return limits;
}

ChartTimes read_chart_times(const Options& options, bool has_text_times,
                            std::optional<RawTime> now) {
  const auto read_bound = [&](std::string_view name) {
    return now ? read_bound_option(options, name, *now) : read_time_option(options, name);
  };
  const std::optional<RawTime> from = read_bound("from");
  const std::optional<RawTime> to = read_bound("to");
  TimeSettings settings = options.get_time_settings();
  settings.ambiguous = settings.ambiguous.value_or(AmbiguousTime::kEarliest);
  if ((from && from->is_text()) || (to && to->is_text())) settings.uses_calendar = true;

  ChartTimes times{.axis = Axis(settings, has_text_times), .from = {}, .to = {}};
  if (times.axis.is_unix_time()) times.axis.restrict_to_calendar();
  if (from) times.from = times.axis.read_bound(*from);
  if (to) times.to = times.axis.read_bound(*to);
  if (times.from && times.to && *times.from >= *times.to) fail_empty_range(options, "from", "to");
  return times;
}

}  // namespace hopper
