#include "time/look_alikes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/error.h"
#include "time/calendar.h"

namespace hopper {
namespace {

struct LookAlike {
  std::string_view description;
  std::string_view remedy;
};

constexpr LookAlike kYear{"a year", "read it with epoch(x, 'format=%Y')"};
constexpr LookAlike kDecimalYear{
    "a year with a fraction",
    "read its year with epoch(CAST(x AS INTEGER), 'format=%Y'), give durations as plain numbers of "
    "years"};
constexpr LookAlike kMonth{"a year and month", "read it with epoch(x, 'format=%Y%m')"};
constexpr LookAlike kDate{"a date", "read it with epoch(x, 'format=%Y%m%d')"};
constexpr LookAlike kHour{"a date and hour", "read it with epoch(x, 'format=%Y%m%d%H')"};
constexpr LookAlike kMinute{"a date and time", "read it with epoch(x, 'format=%Y%m%d%H%M')"};
constexpr LookAlike kSecond{"a date and time", "read it with epoch(x, 'format=%Y%m%d%H%M%S')"};
constexpr LookAlike kMillisecond{"a date and time",
                                 "read it with epoch(x, 'format=%Y%m%d%H%M%S%f')"};
constexpr LookAlike kSpreadsheetDay{"a spreadsheet's day number", "add unit=excel"};
constexpr LookAlike kJulianDay{"a Julian day", "add unit=julianday"};

[[noreturn]] void fail_look_alike(RawTime time, const LookAlike& look_alike) {
  // As seconds, 12 or more digits are beyond the year 5000.
  const bool is_large = time.get_number().nearest_real() > kMaxPlainSeconds;
  fail("time {} looks like {}; {}, or {}", describe(time), look_alike.description,
       look_alike.remedy,
       is_large ? "give its unit= if it is a Unix time" : "add unit=s if it is Unix seconds");
}

/// Whether `x` is a valid `YYYYMMDD` followed by `clock_pair_count` of `HH`, `MM` and `SS`.
bool is_compact_timestamp(double x, int clock_pair_count, int first_year, int last_year) {
  std::int64_t digits = to_exact_integer(x).value_or(0);
  for (int pair = clock_pair_count; pair > 0; --pair, digits /= 100) {
    // Meters and weather stations number the hours from 1 to 24.
    if (digits % 100 > (pair == 1 ? 24 : 59)) return false;
  }
  if (digits / 10'000 < first_year || digits / 10'000 > last_year) return false;
  const auto date = static_cast<int>(digits);
  return convert_date_to_days(date / 10'000, date / 100 % 100, date % 100).has_value();
}

const LookAlike* find_small_look_alike(double x) {
  if (x >= 1800 && x < 2200) return x == std::floor(x) ? &kYear : &kDecimalYear;
  if (x >= 25'569 && x < 73'051) return &kSpreadsheetDay;
  const bool is_month = x >= 1800'01 && x <= 2199'12 && x == std::floor(x) &&
                        is_compact_timestamp(x * 100 + 1, 0, 1800, 2199);
  return is_month ? &kMonth : nullptr;
}

const LookAlike* find_look_alike(RawTime time, bool includes_small) {
  const Value number = time.get_number();
  const double x = number.nearest_real();
  if (time.kind == RawTime::Kind::kSerial) return &kSpreadsheetDay;
  if (number.is_real() && x >= 2'415'020 && x <= 2'488'070) return &kJulianDay;
  if (x < 1900'01'01) return includes_small ? find_small_look_alike(x) : nullptr;
  if (x < kMinPlainSeconds) return is_compact_timestamp(x, 0, 1900, 2099) ? &kDate : nullptr;
  if (is_compact_timestamp(x, 2, 1800, 2199)) return &kMinute;
  if (is_compact_timestamp(std::floor(x), 3, 1800, 2199)) return &kSecond;
  // 17 digits exceed the precision of a REAL.
  const std::int64_t without_milliseconds = number.is_integer() ? number.as_integer() / 1000 : 0;
  return is_compact_timestamp(static_cast<double>(without_milliseconds), 3, 1800, 2199)
             ? &kMillisecond
             : nullptr;
}

}  // namespace

void require_plausible_seconds(RawTime time, bool includes_small) {
  const double x = time.get_number().nearest_real();
  if (x >= kMinPlainSeconds && x <= kMaxPlainSeconds) return;
  if (const LookAlike* look_alike = find_look_alike(time, includes_small)) {
    fail_look_alike(time, *look_alike);
  }
  if (std::abs(x) >= kMaxPlainSeconds + 1) {
    const std::string_view likely_unit = std::abs(x) < 1e14   ? "ms"
                                         : std::abs(x) < 1e17 ? "us"
                                                              : "ns";
    fail(
        "time {} is too large for Unix seconds; add unit={}, or whichever of s, ms, us and ns it "
        "counts",
        describe(time), likely_unit);
  }
}

LookAlikeCheck::LookAlikeCheck(const Axis& axis, const Duration& duration)
    : may_be_small_(axis.assumes_seconds() && duration.amount != 0),
      may_be_hourly_(axis.assumes_seconds()) {
  if (!may_be_small_) return;
  max_span_ = duration.is_months() ? std::numeric_limits<double>::infinity()
                                   : static_cast<double>(axis.get_length(duration)) / kMillion;
}

bool LookAlikeCheck::add_number(RawTime time) {
  const double x = time.is_text() ? 0 : time.get_number().nearest_real();
  if (!first_) {
    first_ = time;
    min_ = max_ = x;
    distinct_count_ = 1;
  } else if (x != min_ && x != max_) {
    distinct_count_ = std::min(distinct_count_ + 1, 3);
    min_ = std::min(min_, x);
    max_ = std::max(max_, x);
  }
  may_be_small_ = may_be_small_ && max_ - min_ < max_span_ && find_small_look_alike(x) != nullptr;
  may_be_hourly_ = may_be_hourly_ && is_compact_timestamp(x, 1, 1950, 2099);
  return is_active();
}

void LookAlikeCheck::finish() const {
  if (!first_) return;
  if (may_be_hourly_ && distinct_count_ >= 3) fail_look_alike(*first_, kHour);
  if (may_be_small_ && distinct_count_ >= 2) require_plausible_seconds(*first_, true);
}

}  // namespace hopper
