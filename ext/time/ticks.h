#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "support/int128.h"
#include "support/value.h"

namespace hopper {

/// A time or a length, in millionths of the time column's unit: microseconds for text times.
using Ticks = Int128;

constexpr std::int64_t kMillion = 1'000'000;
constexpr std::int64_t kSecondsPerHour = 3600;
constexpr std::int64_t kSecondsPerDay = 86'400;
constexpr std::int64_t kMicrosecondsPerDay = kSecondsPerDay * kMillion;

/// Greater than every time and bound; adding a length to it does not overflow.
constexpr Ticks kFarFuture = Ticks{1} << 100;

/// `x` to the nearest millionth, unless it lies outside the range of an INTEGER.
inline std::optional<Ticks> convert_to_millionths(double x) {
  if (!(x >= -0x1p63 && x < 0x1p63)) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(x);
  const double fraction = (x - static_cast<double>(whole)) * kMillion;
  return Ticks{whole} * kMillion +
         static_cast<std::int64_t>(fraction + std::copysign(0.5, fraction));
}

/// dividend / divisor as a SQL number, INTEGER when whole. The quotient fits an INTEGER.
inline Value divide_to_number(Int128 dividend, std::int64_t divisor) {
  const auto whole = static_cast<std::int64_t>(floor_div(dividend, divisor));
  const auto remainder = static_cast<std::int64_t>(dividend - Int128{whole} * divisor);
  if (remainder == 0) return Value::integer(whole);
  const auto scale = static_cast<double>(divisor);
  constexpr Int128 kExactDoubleLimit = Int128{1} << 53;
  if (dividend > -kExactDoubleLimit && dividend < kExactDoubleLimit) {
    return Value::real(static_cast<double>(static_cast<std::int64_t>(dividend)) / scale);
  }
  return Value::real(static_cast<double>(whole) + static_cast<double>(remainder) / scale);
}

}  // namespace hopper
