#include "time/time_formatter.h"

#include <cstdlib>

#include "time/calendar.h"

namespace hopper {

inline void TimeFormatter::append_pair(std::int64_t pair) {
  const auto digits = static_cast<unsigned>(pair);
  const std::size_t index = size_;
  characters_[index] = static_cast<char>('0' + digits / 10);
  characters_[index + 1] = static_cast<char>('0' + digits % 10);
  size_ = index + 2;
}

inline void TimeFormatter::append_pair(char separator, std::int64_t pair) {
  characters_[size_++] = separator;
  append_pair(pair);
}

std::string_view TimeFormatter::format_date(std::int64_t microseconds) {
  const auto day = static_cast<std::int64_t>(floor_div(microseconds, kMicrosecondsPerDay));
  if (day != day_) {
    const auto date = convert_days_to_date(day);
    size_ = 0;
    append_pair(static_cast<int>(date.year()) / 100);
    append_pair(static_cast<int>(date.year()) % 100);
    append_pair('-', static_cast<unsigned>(date.month()));
    append_pair('-', static_cast<unsigned>(date.day()));
    day_ = day;
  }
  size_ = 10;
  return get_text();
}

std::string_view TimeFormatter::format_date_time(std::int64_t microseconds) {
  format_date(microseconds);
  const std::int64_t of_day = microseconds - day_ * kMicrosecondsPerDay;
  const std::int64_t second = of_day / kMillion;
  append_pair(' ', second / kSecondsPerHour);
  append_pair(':', second / 60 % 60);
  append_pair(':', second % 60);
  if (const std::int64_t fraction = of_day % kMillion; fraction != 0) {
    append_pair('.', fraction / 10'000);
    append_pair(fraction / 100 % 100);
    append_pair(fraction % 100);
    if (fraction % 1000 == 0) size_ -= 3;
  }
  return get_text();
}

std::string_view TimeFormatter::format_with_offset(std::int64_t microseconds, int offset) {
  format_date_time(microseconds);
  const int seconds = std::abs(offset);
  append_pair(offset < 0 ? '-' : '+', seconds / kSecondsPerHour);
  append_pair(':', seconds / 60 % 60);
  if (seconds % 60 != 0) append_pair(':', seconds % 60);
  return get_text();
}

}  // namespace hopper
