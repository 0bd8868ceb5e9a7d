#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "time/time_fields.h"

namespace hopper {

/// What a conversion of a `TimePattern` reads.
enum class PatternField : std::uint8_t {
  kYear,
  kCentury,
  kYearOfCentury,
  kIsoYear,
  kIsoYearOfCentury,
  kQuarter,
  kMonth,
  kDay,
  kDayOfYear,
  kIsoWeek,
  kSundayWeek,
  kMondayWeek,
  kWeekday,  ///< 1 for Monday to 7 for Sunday.
  kHour,
  kHourOfHalfDay,
  kMeridiem,  ///< 0 for AM, 1 for PM.
  kMinute,
  kSecond,
  kMicrosecond,
  kUnixSecond,  ///< The magnitude.
  kUnixSign,    ///< -1 or 1; it also applies to the fraction.
  kOffset,
  kAbbreviation,  ///< A `RawTime::Kind`.
  kNone,
};

/// The values that a pattern's conversions have read from one text. Some of them determine the
/// time; each of the others must agree with it.
class ParsedConversions {
 public:
  void set_value(PatternField field, std::int64_t value) {
    is_consistent_ &= get_value(field).value_or(value) == value;
    values_[std::to_underlying(field)] = value;
    present_fields_ |= 1U << std::to_underlying(field);
  }

  [[nodiscard]] std::optional<std::int64_t> get_value(PatternField field) const {
    if ((present_fields_ >> std::to_underlying(field) & 1) == 0) return std::nullopt;
    return values_[std::to_underlying(field)];
  }

  /// Requires a combination of fields that `TimePattern` accepts.
  [[nodiscard]] TimeResult convert_to_time() const;

 private:
  using enum PatternField;

  [[nodiscard]] bool has_field(PatternField field) const { return get_value(field).has_value(); }
  [[nodiscard]] int get_or(PatternField field, int fallback) const {
    return static_cast<int>(get_value(field).value_or(fallback));
  }
  [[nodiscard]] bool is_absent_or_equal(PatternField field, std::int64_t expected) const {
    return get_value(field).value_or(expected) == expected;
  }

  [[nodiscard]] int get_year(PatternField full_year, PatternField year_of_century) const;
  [[nodiscard]] std::optional<std::int64_t> get_days() const;
  [[nodiscard]] std::optional<std::int64_t> get_days_from_week(int year) const;
  [[nodiscard]] bool matches_date_fields(std::int64_t days) const;
  [[nodiscard]] bool matches_week_fields(std::int64_t days, int year) const;
  [[nodiscard]] std::optional<int> get_hour() const;
  [[nodiscard]] RawTime::Kind get_kind() const;

  std::array<std::int64_t, std::to_underlying(kNone)> values_{};
  std::uint32_t present_fields_ = 0;
  bool is_consistent_ = true;
};

}  // namespace hopper
