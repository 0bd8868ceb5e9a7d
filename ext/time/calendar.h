// The proleptic Gregorian calendar, in days and months since 1970-01-01.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "time/ticks.h"

namespace hopper {

inline std::chrono::year_month_day convert_days_to_date(std::int64_t days) {
  return std::chrono::sys_days(std::chrono::days(days));
}

/// The days since 1970 of a date that exists. Month and day have at most two digits.
constexpr std::optional<std::int64_t> convert_date_to_days(int year, int month, int day) {
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// The month that holds this day.
inline std::int64_t get_month_of_day(std::int64_t days) {
  const auto date = convert_days_to_date(days);
  return (static_cast<int>(date.year()) - 1970) * std::int64_t{12} +
         static_cast<unsigned>(date.month()) - 1;
}

inline std::int64_t get_first_day_of_month(std::int64_t month) {
  const auto first = std::chrono::year(1970) / 1 / 1 + std::chrono::months(month);
  return std::chrono::sys_days(first).time_since_epoch().count();
}

/// 1 for Monday to 7 for Sunday.
constexpr int get_iso_weekday(std::int64_t days) {
  return static_cast<int>((days % 7 + 10) % 7) + 1;
}

/// The days since 1970 of day `day_of_year`, counted from 1, if the year has it.
constexpr std::optional<std::int64_t> convert_ordinal_date_to_days(int year, int day_of_year) {
  if (day_of_year < 1 || day_of_year > (std::chrono::year(year).is_leap() ? 366 : 365)) {
    return std::nullopt;
  }
  return convert_date_to_days(year, 1, 1).value_or(0) + day_of_year - 1;
}

/// The Monday of ISO week 1, which is the week that holds January 4.
constexpr std::int64_t get_first_day_of_iso_year(int year) {
  const std::int64_t january_4 = convert_date_to_days(year, 1, 4).value_or(0);
  return january_4 - (get_iso_weekday(january_4) - 1);
}

/// The days since 1970 of an ISO week date that exists.
constexpr std::optional<std::int64_t> convert_week_date_to_days(int year, int week, int weekday) {
  const std::int64_t days =
      get_first_day_of_iso_year(year) + std::int64_t{week - 1} * 7 + (weekday - 1);
  if (week < 1 || weekday < 1 || weekday > 7 || days >= get_first_day_of_iso_year(year + 1)) {
    return std::nullopt;
  }
  return days;
}

/// Text times cover the years 0000 to 9999: the Unix seconds [kFirstSecond, kEndSecond).
constexpr std::int64_t kFirstSecond = *convert_date_to_days(0, 1, 1) * kSecondsPerDay;
constexpr std::int64_t kEndSecond = *convert_date_to_days(10'000, 1, 1) * kSecondsPerDay;

/// Whether a text time can have these microseconds. An offset moves it by less than a day.
constexpr bool is_near_calendar(std::int64_t microseconds) {
  return microseconds > (kFirstSecond - kSecondsPerDay) * kMillion &&
         microseconds < (kEndSecond + kSecondsPerDay) * kMillion;
}

}  // namespace hopper
