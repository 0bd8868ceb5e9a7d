#include "time/time_fields.h"

#include <cstdlib>
#include <span>

#include "support/text.h"
#include "time/calendar.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

constexpr std::array<std::string_view, 12> kMonthNames{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

int find_name(std::span<const std::string_view> names, std::string_view word) {
  if (word.size() < 3) return 0;
  const char initial = to_lower(word.front());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].front() == initial && starts_with_ignoring_case(names[i], word)) {
      return static_cast<int>(i) + 1;
    }
  }
  return 0;
}

/// Local mean time in Alaska and the Philippines was up to 16 hours from UTC before 1868, and
/// bounds under `timezone=` are written with that offset.
int get_max_offset(std::int64_t days) {
  constexpr std::int64_t kFirstDayOf1868 = *convert_date_to_days(1868, 1, 1);
  return days < kFirstDayOf1868 ? 16 * 3600 : kMaxUtcOffset;
}

}  // namespace

TimeResult TimeFields::convert_to_time() const {
  const bool is_end_of_day = hour == 24 && minute == 0 && second == 0 && microsecond == 0;
  if (!days || (hour > 23 && !is_end_of_day) || minute > 59 || second > 60) {
    return std::unexpected(TimeError::kNonexistent);
  }
  if (std::abs(offset) > get_max_offset(*days)) {
    return std::unexpected(TimeError::kOffsetOutOfRange);
  }
  const std::int64_t minute_start = *days * kSecondsPerDay + std::int64_t{hour * 60 + minute} * 60;
  if (minute_start < kFirstSecond || minute_start >= kEndSecond) {
    return std::unexpected(TimeError::kNonexistent);
  }
  const std::int64_t in_minute = std::min(second * kMillion + microsecond, 60 * kMillion - 1);
  return RawTime{kind, (minute_start - offset) * kMillion + in_minute};
}

int find_month(std::string_view word) { return find_name(kMonthNames, word); }

int find_weekday(std::string_view word) { return find_name(kWeekdays, word); }

}  // namespace hopper
