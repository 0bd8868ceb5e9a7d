#include "chart/calendar_ticks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <utility>

#include "time/calendar.h"

namespace hopper {
namespace {

constexpr std::int64_t kSecond = kMillion;
constexpr std::int64_t kMinute = 60 * kSecond;
constexpr std::int64_t kHour = 60 * kMinute;
constexpr std::int64_t kDay = kMicrosecondsPerDay;
constexpr std::int64_t kYear = 31'556'952 * kSecond;  // The mean length.
constexpr std::int64_t kMonth = kYear / 12;

// clang-format off
constexpr auto kSteps = std::to_array<std::int64_t>({
    1, 2, 5, 10, 20, 50, 100, 200, 500,
    1000, 2000, 5000, 10'000, 20'000, 50'000, 100'000, 200'000, 500'000,
    kSecond, 2 * kSecond, 5 * kSecond, 10 * kSecond, 15 * kSecond, 30 * kSecond,
    kMinute, 2 * kMinute, 5 * kMinute, 10 * kMinute, 15 * kMinute, 30 * kMinute,
    kHour, 2 * kHour, 3 * kHour, 6 * kHour, 12 * kHour, kDay, 2 * kDay, 7 * kDay, 14 * kDay,
    kMonth, 2 * kMonth, 3 * kMonth, 6 * kMonth, kYear, 2 * kYear, 5 * kYear, 10 * kYear, 20 * kYear,
    50 * kYear, 100 * kYear, 200 * kYear, 500 * kYear, 1000 * kYear, 2000 * kYear, 5000 * kYear});
// clang-format on

std::int64_t divide_down(std::int64_t dividend, std::int64_t divisor) {
  return static_cast<std::int64_t>(floor_div(Int128{dividend}, divisor));
}

/// The greatest value up to `value` that is `origin` plus a multiple of `step`.
std::int64_t round_down(std::int64_t value, std::int64_t step, std::int64_t origin = 0) {
  return origin + divide_down(value - origin, step) * step;
}

std::int64_t convert_to_local(std::int64_t instant, const Zone* zone) {
  return zone == nullptr ? instant
                         : instant + zone->get_offset(divide_down(instant, kSecond)) * kSecond;
}

/// The first local time after `local_time` that is round for `step`.
std::int64_t find_next_round_time(std::int64_t local_time, std::int64_t step) {
  constexpr std::int64_t kFirstMonday = 4 * kDay;
  constexpr std::int64_t kFirstMonthOfYearZero = std::int64_t{-1970} * 12;
  if (step < kMonth) return round_down(local_time, step, kFirstMonday) + step;
  const std::int64_t month = get_month_of_day(divide_down(local_time, kDay));
  const std::int64_t month_count = step / kMonth;
  return kDay * get_first_day_of_month(round_down(month, month_count, kFirstMonthOfYearZero) +
                                       month_count);
}

/// Steps of up to an hour advance by elapsed time, so that a repeated hour has its ticks twice.
/// Longer steps advance on the local calendar.
std::int64_t find_next_tick(std::int64_t instant, std::int64_t step, const Zone* zone) {
  std::int64_t local_time = convert_to_local(instant, zone);
  if (zone == nullptr) return find_next_round_time(local_time, step);
  if (step <= kHour) {
    const std::int64_t next = instant + find_next_round_time(local_time, step) - local_time;
    return convert_to_local(next, zone) % step == 0 ? next : find_next_tick(next, step, zone);
  }
  while (true) {
    local_time = find_next_round_time(local_time, step);
    const Zone::Occurrences occurrences = zone->find_occurrences(local_time, kMillion);
    if (occurrences.earliest > instant && (step >= kDay || !occurrences.is_skipped)) {
      return static_cast<std::int64_t>(occurrences.earliest);
    }
  }
}

std::string format_clock_time(std::int64_t time_of_day, std::int64_t step) {
  const std::string text =
      std::format("{:02}:{:02}:{:02}.{:06}", time_of_day / kHour, time_of_day / kMinute % 60,
                  time_of_day / kSecond % 60, time_of_day % kSecond);
  if (step >= kSecond) return text.substr(0, step >= kMinute ? 5 : 8);
  return step >= 1000 ? text.substr(0, 12) : text;
}

/// Formats consecutive ticks. A context label has the fields that differ from the previous tick's.
class TickFormatter {
 public:
  TickFormatter(std::int64_t step, const CalendarSettings& settings)
      : step_(step), settings_(settings) {}

  AxisTick format_tick(std::int64_t instant, double fraction) {
    constexpr std::string_view kMonthNames = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const std::int64_t local_time = convert_to_local(instant, settings_.zone);
    const std::int64_t day = divide_down(local_time, kDay);
    const auto date = convert_days_to_date(day);
    const std::string year = std::to_string(static_cast<int>(date.year()));
    if (step_ >= kYear) return {fraction, year, ""};
    std::string month(
        kMonthNames.substr(std::size_t{3} * (static_cast<unsigned>(date.month()) - 1), 3));
    const std::string month_day = std::format("{} {}", month, static_cast<unsigned>(date.day()));
    const bool is_new_year = std::exchange(previous_year_, year) != year;
    if (step_ >= kDay)
      return {fraction, step_ < kMonth ? month_day : month, is_new_year ? year : ""};

    std::string context = std::exchange(previous_day_, day) != day ? month_day : "";
    if (is_new_year) context += ", " + year;
    const std::string zone = get_zone_abbreviation(instant);
    if (std::exchange(previous_zone_, zone) != zone) context += (context.empty() ? "" : " ") + zone;
    return {fraction, format_clock_time(local_time - day * kDay, step_), context};
  }

 private:
  [[nodiscard]] std::string get_zone_abbreviation(std::int64_t instant) const {
    if (!settings_.shows_zone) return "";
    if (settings_.zone == nullptr) return "UTC";
    const std::string name = settings_.zone->get_abbreviation(divide_down(instant, kSecond));
    return name.starts_with('+') || name.starts_with('-') ? "UTC" + name : name;
  }

  std::int64_t step_;
  CalendarSettings settings_;
  std::string previous_year_;
  std::optional<std::int64_t> previous_day_;
  std::string previous_zone_;
};

}  // namespace

std::vector<AxisTick> create_calendar_ticks(Range range, const CalendarSettings& settings,
                                            int max_interval_count, bool has_first_context) {
  const std::int64_t first = std::llround(std::ceil(range.min));
  const std::int64_t last = std::llround(std::floor(range.max));
  const std::int64_t min_step =
      std::max((last - first) / max_interval_count, settings.has_only_dates ? kDay : 1);
  auto step_index = static_cast<std::size_t>(
      std::ranges::lower_bound(kSteps, std::min(min_step, kSteps.back())) - kSteps.begin());
  const auto find_first_tick = [&] {
    return find_next_tick(first - 1, kSteps[step_index], settings.zone);
  };
  while (step_index > 0 && find_first_tick() > last) --step_index;

  const std::int64_t step = kSteps[step_index];
  TickFormatter formatter(step, settings);
  std::vector<AxisTick> ticks;
  for (std::int64_t instant = find_first_tick(); instant <= last;
       instant = find_next_tick(instant, step, settings.zone)) {
    ticks.push_back(
        formatter.format_tick(instant, range.get_fraction(static_cast<double>(instant))));
    if (ticks.size() == 1 && !has_first_context) {
      ticks[0].context_label.clear();
      formatter = TickFormatter(step, settings);
    }
  }
  return ticks;
}

}  // namespace hopper
