#pragma once

#include <cstdint>
#include <optional>

#include "time/axis.h"
#include "time/duration.h"
#include "time/ticks.h"

namespace hopper {

/// A duration on the calendar of an axis, which outlives it. Months, and days under `timezone=`,
/// move the local date and keep the local time of day; anything else is a fixed number of ticks.
///
///   Interval(axis, one_month).subtract_from(march_31);  // The last tick of February.
///
/// Immutable, and safe to use from several threads.
class Interval {
 public:
  Interval() = default;
  Interval(const Axis& axis, const Duration& duration);

  static Interval from_ticks(Ticks length);
  static Interval from_months(const Axis& axis, std::int64_t month_count);

  /// From `start` to `end` in local time, or in months if `in_months`.
  static Interval between(const Axis& axis, Ticks start, Ticks end, bool in_months);

  [[nodiscard]] bool is_fixed() const { return axis_ == nullptr; }

  /// The length if it is fixed, and otherwise an upper bound.
  [[nodiscard]] Ticks get_max_length() const;

  /// The half that precedes a center, and the one that follows it. Requires an even month count.
  [[nodiscard]] Interval get_first_half() const { return halve(1); }
  [[nodiscard]] Interval get_second_half() const { return halve(0); }

  // A day that the resulting month lacks gives that month's last tick.
  [[nodiscard]] Ticks add_to(Ticks time) const {
    return is_fixed() ? time + length_ : shift_on_calendar(time, 1).time;
  }
  [[nodiscard]] Ticks subtract_from(Ticks time) const {
    return is_fixed() ? time - length_ : shift_on_calendar(time, -1).time;
  }

  /// Nothing if the resulting month lacks the day.
  [[nodiscard]] std::optional<Ticks> subtract_exactly_from(Ticks time) const;

 private:
  struct ShiftedTime {
    Ticks time;
    bool is_exact;
  };

  [[nodiscard]] ShiftedTime shift_on_calendar(Ticks time, int direction) const;
  [[nodiscard]] Interval halve(int rounding) const;

  const Axis* axis_ = nullptr;
  Ticks length_ = 0;
  std::int64_t month_count_ = 0;
};

}  // namespace hopper
