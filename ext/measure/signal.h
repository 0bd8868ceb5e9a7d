#pragma once

#include <algorithm>
#include <cstddef>

#include "measure/measure.h"
#include "measure/readings.h"
#include "numeric/interpolation.h"

namespace hopper {

/// A length in ticks as the nearest REAL.
[[gnu::always_inline]] inline double convert_ticks_to_real(Ticks length) {
  // One instruction in the usual case, against a library call for 128 bits.
  return fits_int64(length) ? static_cast<double>(static_cast<std::int64_t>(length))
                            : static_cast<double>(length);
}

/// One key's values as a function of time. Of the readings at one time, it has the last.
class Signal {
 public:
  explicit Signal(const EvaluatorContext& context)
      : interrupt_(*context.interrupt), max_gap_(context.max_gap.value_or(4 * kFarFuture)) {}

  void load(const MeasureInput& input) { readings_.load(input, EqualTimes::kKeepLast, interrupt_); }

  [[nodiscard]] std::size_t size() const { return readings_.size(); }
  [[nodiscard]] Ticks get_time(std::size_t index) const { return readings_.times[index]; }
  [[nodiscard]] double get_value(std::size_t index) const { return readings_.values[index]; }

  /// How long a reading holds, and the longest line. Beyond any length without `max_gap=`.
  [[nodiscard]] Ticks get_max_gap() const { return max_gap_; }

  /// The number of readings at or before `time`. `hint` is an earlier result, for a nearby time.
  [[nodiscard]] std::size_t count_readings_through(Ticks time, std::size_t hint) const {
    // In a rolling view, the result is usually the next one.
    if (hint + 1 < size() && get_time(hint) <= time && time < get_time(hint + 1)) return hint + 1;
    return readings_.times.find_lower_bound(time + 1, std::min(hint, size()));
  }

  /// Whether a line joins the reading `index` to the next.
  [[nodiscard]] bool has_line(std::size_t index) const {
    return index + 1 < size() && get_time(index + 1) - get_time(index) <= max_gap_;
  }

  /// The value at `offset` ticks after the reading `index`, on the line to the next.
  [[nodiscard]] double interpolate(std::size_t index, double offset) const {
    const double length = convert_ticks_to_real(get_time(index + 1) - get_time(index));
    return interpolate_linearly(get_value(index), get_value(index + 1), offset / length);
  }

 private:
  InterruptChecker& interrupt_;
  Ticks max_gap_;
  Readings readings_;
};

}  // namespace hopper
