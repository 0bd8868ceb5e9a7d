// What the default parser and `TimePattern` share.
#pragma once

#include <array>
#include <cstdint>
#include <expected>
#include <optional>
#include <string_view>

#include "time/raw_time.h"

namespace hopper {

/// Why a value is not a time.
enum class TimeError : std::uint8_t {
  kUnrecognized,
  kNonexistent,     ///< A field is out of range, as in February 30.
  kAmbiguousOrder,  ///< `03/04/2024`.
  kTwoDigitYear,
  kOffsetOutOfRange,
  kUnknownZone,    ///< A word after the clock time is no abbreviation of the IANA database.
  kContradictory,  ///< Two conversions of a pattern disagree.
};

using TimeResult = std::expected<RawTime, TimeError>;

/// The fields of a timestamp, not yet validated.
struct TimeFields {
  RawTime::Kind kind = RawTime::Kind::kDate;
  std::optional<std::int64_t> days;  ///< Since 1970; nothing for a date that does not exist.
  int hour = 0, minute = 0, second = 0, microsecond = 0;
  int offset = 0;

  /// 24:00 is the next midnight, and a 60th second the last microsecond of its minute.
  [[nodiscard]] TimeResult convert_to_time() const;
};

/// The value of at most nine digits.
constexpr int parse_digits(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

/// The decimals of a second, truncated to microseconds.
constexpr int parse_microseconds(std::string_view decimals) {
  constexpr std::array kScale{0, 100'000, 10'000, 1000, 100, 10, 1};
  decimals = decimals.substr(0, 6);
  return parse_digits(decimals) * kScale[decimals.size()];
}

/// 1 to 12 for an English month name or its first three or more letters; otherwise 0.
int find_month(std::string_view word);

/// The same for weekdays, with 1 for Monday.
int find_weekday(std::string_view word);

}  // namespace hopper
