#include "time/wall_clock.h"

#include <algorithm>

#include "time/calendar.h"

namespace hopper {
namespace {

// A zone that has no shift in the two years before this instant has none after it.
constexpr std::int64_t kHorizon = *convert_date_to_days(2040, 1, 1) * kSecondsPerDay;
constexpr std::int64_t kTwoYears = kSecondsPerDay * 731;

}  // namespace

WallClock::WallClock(const Zone& zone, std::int64_t ticks_per_second, Ticks period, int base_offset)
    : zone_(&zone),
      ticks_per_second_(ticks_per_second),
      base_offset_(base_offset),
      period_(period) {
  // Searches backward for the end of the last shift. In most zones it was over a century ago.
  for (std::optional<std::int64_t> end = kHorizon; end; end = zone.find_previous_transition(*end)) {
    if (get_shift(Ticks{*end - 1} * ticks_per_second) == 0) continue;
    identity_start_ =
        *end > kHorizon - kTwoYears ? kNever : Ticks{*end + kSecondsPerHour} * ticks_per_second;
    break;
  }
}

Ticks WallClock::get_shift(Ticks instant) const {
  const auto second = static_cast<std::int64_t>(
      std::clamp<Ticks>(floor_div(instant, ticks_per_second_), kFirstSecond, kEndSecond));
  const Ticks change = Ticks{zone_->get_offset(second) - base_offset_} * ticks_per_second_;
  return change - floor_div(change + period_ / 2, period_) * period_;
}

Ticks WallClock::find_shift_change(Ticks low, Ticks high) const {
  const Ticks shift = get_shift(low);
  while (high - low > 1) {
    const Ticks middle = low + (high - low) / 2;
    (get_shift(middle) == shift ? low : high) = middle;
  }
  return high;
}

Ticks WallClock::convert_shifted_to_utc(Ticks local_time) const {
  const Ticks before = get_shift(local_time - period_);
  const Ticks after = get_shift(local_time + period_);
  if (before == after) return local_time - before;
  const Ticks change = find_shift_change(local_time - period_, local_time + period_);
  return local_time - before < change ? local_time - before : std::max(change, local_time - after);
}

Ticks WallClock::get_max_shifted_time(Ticks instant) const {
  const Ticks before = get_shift(instant - period_);
  const Ticks shift = get_shift(instant);
  if (before <= shift) return instant + shift;
  return std::max(instant + shift, find_shift_change(instant - period_, instant) - 1 + before);
}

}  // namespace hopper
