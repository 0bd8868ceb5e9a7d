#include "arguments/time_options.h"

#include <algorithm>

#include "arguments/times.h"
#include "support/error.h"
#include "support/minus_sign.h"
#include "support/text.h"
#include "time/calendar.h"

namespace hopper {
namespace {

constexpr std::string_view kNow = "now";

bool starts_with_now(const Options& options, std::string_view name) {
  return starts_with_ignoring_case(options.get_value(name).value_or(""), kNow);
}

/// A day that the target month lacks becomes its last day.
Ticks add_months(Ticks microseconds, std::int64_t month_count) {
  const auto day = static_cast<std::int64_t>(floor_div(microseconds, kMicrosecondsPerDay));
  const std::int64_t month = get_month_of_day(day);
  const std::int64_t target_day =
      std::min(get_first_day_of_month(month + month_count) + day - get_first_day_of_month(month),
               get_first_day_of_month(month + month_count + 1) - 1);
  return microseconds + Ticks{target_day - day} * kMicrosecondsPerDay;
}

Ticks add_duration(Ticks instant, const Duration& duration, int sign, const Zone* zone) {
  const bool is_local = zone != nullptr && (duration.is_months() || duration.is_calendar_days());
  Ticks time = is_local ? zone->convert_utc_to_local(instant, kMillion) : instant;
  time = duration.is_months() ? add_months(time, sign * static_cast<std::int64_t>(duration.amount))
                              : time + sign * duration.amount / (Duration::kPerSecond / kMillion);
  return is_local ? zone->convert_local_to_utc(time, kMillion) : time;
}

}  // namespace

std::optional<RawTime> read_time_option(const Options& options, std::string_view name) {
  const std::optional<std::string_view> text = options.get_value(name);
  if (!text) return std::nullopt;
  const std::optional<RawTime> time =
      starts_with_now(options, name) ? std::nullopt : read_time(Value::text(*text));
  if (!time) {
    fail("{}={} is not a fixed time; give one such as '2024-03-31', or omit the option", name,
         quote_text(*text));
  }
  return time;
}

std::optional<RawTime> read_bound_option(const Options& options, std::string_view name,
                                         RawTime now) {
  if (!starts_with_now(options, name)) return read_time_option(options, name);
  const std::string_view text = options.get_value(name).value_or(kNow);
  const std::string_view shift = trim(text.substr(kNow.size()));
  if (shift.empty()) return now;

  const std::size_t minus_length = get_minus_sign_length(shift);
  Duration duration;
  if (minus_length != 0 || shift.starts_with('+')) {
    duration = read_duration(Value::text(shift.substr(std::max<std::size_t>(minus_length, 1))),
                             std::format("{}=now's offset", name), ZeroDuration::kAllowed);
  }
  if (!duration.has_unit()) {
    fail("cannot read {}={}; write now, or add a duration with a unit, as in '{}=now-6h'", name,
         quote_text(text), name);
  }
  const Ticks time = add_duration(now.bits, duration, minus_length != 0 ? -1 : 1,
                                  options.get_time_settings().zone.get());
  if (time < Ticks{kFirstSecond} * kMillion || time >= Ticks{kEndSecond} * kMillion) {
    fail("{}={} is outside the years 0000 to 9999; use a shorter duration", name, quote_text(text));
  }
  return RawTime{RawTime::Kind::kInstant, static_cast<std::int64_t>(time)};
}

bool mentions_now(const Options& options) {
  return starts_with_now(options, "from") || starts_with_now(options, "to");
}

}  // namespace hopper
