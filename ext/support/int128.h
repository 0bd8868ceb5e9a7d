#pragma once

#include <cstdint>
#include <limits>

namespace hopper {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

constexpr bool fits_int64(Int128 value) { return value == static_cast<std::int64_t>(value); }

/// The quotient rounded down. The divisor is positive.
constexpr Int128 floor_div(Int128 dividend, Int128 divisor) {
  // One instruction in the usual case, against a library call for 128 bits.
  if (fits_int64(dividend) && fits_int64(divisor)) {
    const auto a = static_cast<std::int64_t>(dividend);
    const auto b = static_cast<std::int64_t>(divisor);
    return a / b - (a % b < 0 ? 1 : 0);
  }
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

constexpr Int128 ceil_div(Int128 dividend, Int128 divisor) {
  return -floor_div(-dividend, divisor);
}

}  // namespace hopper
