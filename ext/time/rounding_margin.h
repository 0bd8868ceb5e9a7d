// For conditions that narrow a search and are then checked exactly.
#pragma once

#include <optional>

#include "support/error.h"
#include "time/axis.h"

namespace hopper {

/// More than the error of converting `time` to a number on a numeric axis or to an epoch, and back.
inline Ticks get_rounding_margin(const Axis& axis, Ticks time) {
  const Ticks millisecond = axis.counts_days() ? axis.get_ticks_per_second() / 1000 : 0;
  return ((time < 0 ? -time : time) >> 50) + 2 * millisecond + 2;
}

/// The inverse of `Axis::write` on a numeric axis. Nothing if `number` is out of its range.
inline std::optional<Ticks> convert_number_to_ticks(const Axis& axis, Value number) {
  try {
    return axis.read_result(number.is_real()
                                ? RawTime::from_real(number.as_real())
                                : RawTime{RawTime::Kind::kInteger, number.as_integer()});
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The inverse of `Axis::write_epoch`. Nothing if `seconds` is beyond every time.
inline std::optional<Ticks> convert_epoch_to_ticks(const Axis& axis, Value seconds) {
  const double ticks = seconds.nearest_real() * static_cast<double>(axis.get_ticks_per_second());
  if (!(std::abs(ticks) < 0x1p99)) return std::nullopt;
  return static_cast<Ticks>(ticks);
}

}  // namespace hopper
