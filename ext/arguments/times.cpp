#include "arguments/times.h"

#include <cmath>
#include <utility>

#include "arguments/number.h"
#include "support/error.h"
#include "support/text.h"
#include "time/ticks.h"
#include "time/time_errors.h"
#include "time/time_parser.h"

namespace hopper {

namespace {

/// A day from 1970 to 2099 as a spreadsheet counts it, with a whole minute as its fraction. Seconds
/// are not written with so many decimals, and would hardly hit such a fraction.
bool looks_like_serial(double x) {
  const auto is_whole = [](double y, double tolerance) {
    return std::abs(y - std::round(y)) < tolerance;
  };
  return x >= 25'569 && x < 73'051 && is_whole(x * 1440, 1e-6) && !is_whole(x * 1e6, 1e-3);
}

[[gnu::always_inline]] inline std::expected<std::optional<RawTime>, TimeError> parse_text_time(
    std::string_view text) {
  const std::optional<Value> number = parse_number(text);
  if (!number) return parse_time(trim(text));
  if (number->is_real() && looks_like_serial(number->as_real())) {
    return RawTime{RawTime::Kind::kSerial, RawTime::from_real(number->as_real()).bits};
  }
  if (number->is_integer()) return RawTime{RawTime::Kind::kInteger, number->as_integer()};
  return number->is_real() ? std::optional(RawTime::from_real(number->as_real())) : std::nullopt;
}

}  // namespace

std::expected<std::optional<RawTime>, TimeError> try_read_time(Value value) {
  if (!value.has_bytes()) return read_time(value);
  if (!value.is_text()) return std::unexpected(TimeError::kUnrecognized);
  if (const std::optional<RawTime> time = parse_iso_time(value.bytes())) return time;
  return parse_text_time(value.bytes());
}

std::optional<RawTime> read_other_time(Value value) {
  if (!value.is_text()) fail("{} is not a time; give a number or text", describe(value));
  const auto time = parse_text_time(value.bytes());
  if (time) return *time;
  if (is_now_keyword(value)) fail("cannot read 'now' as an event's time; use datetime('now')");
  fail_unreadable_time(trim(value.bytes()), time.error());
}

bool is_now_keyword(Value value) {
  return value.is_text() && equals_ignoring_case(trim(value.bytes()), "now");
}

Duration read_duration(Value value, std::string_view role, ZeroDuration zero) {
  Duration duration{.label = std::format("{} {}", role, describe(value))};
  const std::optional<Value> number = value.is_text() ? parse_number(value.bytes()) : value;
  if (!number) {
    duration = parse_duration(trim(value.bytes()), std::move(duration.label));
  } else if (number->is_integer()) {
    duration.amount = Ticks{number->as_integer()} * kMillion;
  } else if (!number->is_real()) {
    fail("{} is not a duration; give a number, or a length such as '5 minutes'", duration.label);
  } else if (const std::optional<Ticks> millionths = convert_to_millionths(number->as_real())) {
    duration.amount = *millionths;
  } else {
    fail("{} is out of range; a duration must be above zero and fit 64 bits", duration.label);
  }
  if (duration.amount < 0 || (duration.amount == 0 && zero == ZeroDuration::kRejected)) {
    fail("{} is too short; give a duration above zero, and at least 0.000001", duration.label);
  }
  return duration;
}

}  // namespace hopper
