#include "time/interval.h"

#include "support/error.h"
#include "time/calendar.h"

namespace hopper {
namespace {

constexpr std::int64_t kMaxMonthCount = 120'000;

Ticks get_day_length(const Axis& axis) {
  return Ticks{kSecondsPerDay} * axis.get_ticks_per_second();
}

Ticks convert_to_local(const Axis& axis, Ticks time) {
  // A window's bound may lie one maximum duration outside the calendar.
  constexpr std::int64_t kMargin = kEndSecond - kFirstSecond + kSecondsPerDay;
  const Ticks second = floor_div(time, axis.get_ticks_per_second());
  if (second < kFirstSecond - kMargin || second > kEndSecond + kMargin) {
    fail("time {} is outside the years 0000 to 9999, which calendar durations require; check unit=",
         format_real(static_cast<double>(time) / kMillion));
  }
  if (axis.get_zone() == nullptr) return time;
  const int offset = axis.get_zone()->get_offset(static_cast<std::int64_t>(second));
  return time + Ticks{offset} * axis.get_ticks_per_second();
}

std::int64_t get_month(const Axis& axis, Ticks local_time) {
  return get_month_of_day(static_cast<std::int64_t>(floor_div(local_time, get_day_length(axis))));
}

}  // namespace

Interval::Interval(const Axis& axis, const Duration& duration) {
  if (duration.is_months()) {
    if (duration.amount > kMaxMonthCount) {
      fail("{} is too long; the limit is 10,000 years", duration.label);
    }
    *this = from_months(axis, static_cast<std::int64_t>(duration.amount));
    return;
  }
  length_ = axis.get_length(duration);
  if (duration.is_calendar_days() && axis.get_zone() != nullptr) axis_ = &axis;
}

Interval Interval::from_ticks(Ticks length) {
  Interval interval;
  interval.length_ = length;
  return interval;
}

Interval Interval::from_months(const Axis& axis, std::int64_t month_count) {
  Interval interval;
  interval.axis_ = &axis;
  interval.month_count_ = month_count;
  return interval;
}

Interval Interval::between(const Axis& axis, Ticks start, Ticks end, bool in_months) {
  start = convert_to_local(axis, start);
  end = convert_to_local(axis, end);
  if (in_months) return from_months(axis, get_month(axis, end) - get_month(axis, start));
  Interval interval = from_ticks(end - start);
  interval.axis_ = &axis;
  return interval;
}

Ticks Interval::get_max_length() const {
  // A zone's offset changes by at most a day at a time, and a clamped month adds less than that.
  return is_fixed() ? length_ : length_ + (31 * Ticks{month_count_} + 2) * get_day_length(*axis_);
}

std::optional<Ticks> Interval::subtract_exactly_from(Ticks time) const {
  if (is_fixed()) return time - length_;
  const ShiftedTime shifted = shift_on_calendar(time, -1);
  return shifted.is_exact ? std::optional(shifted.time) : std::nullopt;
}

Interval::ShiftedTime Interval::shift_on_calendar(Ticks time, int direction) const {
  Ticks local_time = convert_to_local(*axis_, time) + direction * length_;
  bool is_exact = true;
  if (month_count_ != 0) {
    const auto get_month_start = [this](std::int64_t month) {
      return get_first_day_of_month(month) * get_day_length(*axis_);
    };
    const std::int64_t month = get_month(*axis_, local_time);
    const std::int64_t target_month = month + direction * month_count_;
    const Ticks target_end = get_month_start(target_month + 1);
    local_time += get_month_start(target_month) - get_month_start(month);
    is_exact = local_time < target_end;
    if (!is_exact) local_time = target_end - 1;
  }
  const Zone* zone = axis_->get_zone();
  if (zone == nullptr) return {local_time, is_exact};
  return {zone->convert_local_to_utc(local_time, axis_->get_ticks_per_second()), is_exact};
}

Interval Interval::halve(int rounding) const {
  Interval half = *this;
  half.length_ = (length_ + rounding) / 2;
  half.month_count_ = month_count_ / 2;
  return half;
}

}  // namespace hopper
