#include "time/parsed_conversions.h"

#include <algorithm>

#include "time/calendar.h"

namespace hopper {
namespace {

constexpr int kMonday = 1;
constexpr int kSunday = 7;

std::int64_t get_first_day_of_year(int year) {
  return convert_date_to_days(year, 1, 1).value_or(0);
}

/// The start of week 1 under `%U` or `%W`: the year's first day that is a `first_weekday`.
std::int64_t get_start_of_week_1(int year, int first_weekday) {
  const std::int64_t january_1 = get_first_day_of_year(year);
  return january_1 + (first_weekday - get_iso_weekday(january_1) + 7) % 7;
}

int get_year_of_day(std::int64_t days) {
  return static_cast<int>(convert_days_to_date(days).year());
}

}  // namespace

TimeResult ParsedConversions::convert_to_time() const {
  if (!is_consistent_) return std::unexpected(TimeError::kContradictory);
  if (const std::optional<std::int64_t> second = get_value(kUnixSecond)) {
    const Ticks time = (Ticks{*second} * kMillion + get_or(kMicrosecond, 0)) * get_or(kUnixSign, 1);
    if (time < Ticks{kFirstSecond} * kMillion || time >= Ticks{kEndSecond} * kMillion) {
      return std::unexpected(TimeError::kNonexistent);
    }
    return RawTime{RawTime::Kind::kInstant, static_cast<std::int64_t>(time)};
  }
  const std::optional<std::int64_t> days = get_days();
  const std::optional<int> hour = get_hour();
  if (!hour || (days && !matches_date_fields(*days))) {
    return std::unexpected(TimeError::kContradictory);
  }
  return TimeFields{.kind = get_kind(),
                    .days = days,
                    .hour = *hour,
                    .minute = get_or(kMinute, 0),
                    .second = get_or(kSecond, 0),
                    .microsecond = get_or(kMicrosecond, 0),
                    .offset = get_or(kOffset, 0)}
      .convert_to_time();
}

// Without a century, two digits are a year from 1969 to 2068, as in POSIX.
int ParsedConversions::get_year(PatternField full_year, PatternField year_of_century) const {
  const int digits = get_or(year_of_century, 0);
  return get_or(full_year, get_or(kCentury, digits < 69 ? 20 : 19) * 100 + digits);
}

std::optional<std::int64_t> ParsedConversions::get_days() const {
  const int year = get_year(kYear, kYearOfCentury);
  if (has_field(kDayOfYear)) return convert_ordinal_date_to_days(year, get_or(kDayOfYear, 0));
  if (!has_field(kDay)) {
    if (has_field(kIsoWeek)) {
      return convert_week_date_to_days(get_year(kIsoYear, kIsoYearOfCentury), get_or(kIsoWeek, 0),
                                       get_or(kWeekday, kMonday));
    }
    if (has_field(kSundayWeek) || has_field(kMondayWeek)) return get_days_from_week(year);
  }
  return convert_date_to_days(year, get_or(kMonth, get_or(kQuarter, 1) * 3 - 2), get_or(kDay, 1));
}

std::optional<std::int64_t> ParsedConversions::get_days_from_week(int year) const {
  const int first_weekday = has_field(kMondayWeek) ? kMonday : kSunday;
  const int week = get_or(kMondayWeek, get_or(kSundayWeek, 0));
  const std::int64_t start = get_start_of_week_1(year, first_weekday) + std::int64_t{week - 1} * 7;
  const std::int64_t january_1 = get_first_day_of_year(year);
  if (start + 7 <= january_1 || start >= get_first_day_of_year(year + 1)) return std::nullopt;
  // Week 0 starts on January 1.
  if (!has_field(kWeekday)) return std::max(start, january_1);
  return start + (get_or(kWeekday, 0) - first_weekday + 7) % 7;
}

bool ParsedConversions::matches_date_fields(std::int64_t days) const {
  const std::chrono::year_month_day date = convert_days_to_date(days);
  const auto month = static_cast<unsigned>(date.month());
  // A weekday of a year's first or last `%U` or `%W` week can lie in the adjacent year.
  const bool is_from_week = !has_field(kDay) && !has_field(kDayOfYear) && !has_field(kIsoWeek);
  const int year = is_from_week ? get_year(kYear, kYearOfCentury) : static_cast<int>(date.year());
  const bool is_century_of_year = has_field(kYear) || has_field(kYearOfCentury);
  return is_absent_or_equal(kYear, year) && is_absent_or_equal(kYearOfCentury, year % 100) &&
         (!is_century_of_year || is_absent_or_equal(kCentury, year / 100)) &&
         is_absent_or_equal(kQuarter, (month + 2) / 3) && is_absent_or_equal(kMonth, month) &&
         is_absent_or_equal(kDay, static_cast<unsigned>(date.day())) &&
         is_absent_or_equal(kWeekday, get_iso_weekday(days)) && matches_week_fields(days, year);
}

bool ParsedConversions::matches_week_fields(std::int64_t days, int year) const {
  const auto matches_week = [&](PatternField field, int first_weekday) {
    return !has_field(field) ||
           get_value(field) == (days - get_start_of_week_1(year, first_weekday) + 7) / 7;
  };
  if (!matches_week(kSundayWeek, kSunday) || !matches_week(kMondayWeek, kMonday)) return false;
  if (!has_field(kIsoWeek) && !has_field(kIsoYear) && !has_field(kIsoYearOfCentury)) return true;
  // An ISO week belongs to the year of its Thursday.
  const int iso_year = get_year_of_day(days + 4 - get_iso_weekday(days));
  return is_absent_or_equal(kIsoWeek, (days - get_first_day_of_iso_year(iso_year)) / 7 + 1) &&
         is_absent_or_equal(kIsoYear, iso_year) &&
         is_absent_or_equal(kIsoYearOfCentury, iso_year % 100) &&
         (has_field(kYear) || has_field(kYearOfCentury) ||
          is_absent_or_equal(kCentury, iso_year / 100));
}

/// Nothing if the hour contradicts AM or PM.
std::optional<int> ParsedConversions::get_hour() const {
  const int hour = get_or(kHour, get_or(kHourOfHalfDay, 0));
  if (!has_field(kMeridiem)) return hour;
  const int result = hour % 12 + get_or(kMeridiem, 0) * 12;
  // Under `%H`, both 2 PM and 14 PM are 14:00.
  const bool is_valid = (hour >= 1 && hour <= 12) || hour == result;
  if (!is_valid || !is_absent_or_equal(kHourOfHalfDay, (result + 11) % 12 + 1)) return std::nullopt;
  return result;
}

RawTime::Kind ParsedConversions::get_kind() const {
  if (has_field(kOffset)) return RawTime::Kind::kInstant;
  if (has_field(kAbbreviation)) return static_cast<RawTime::Kind>(get_or(kAbbreviation, 0));
  return has_field(kHour) || has_field(kHourOfHalfDay) ? RawTime::Kind::kClock
                                                       : RawTime::Kind::kDate;
}

}  // namespace hopper
