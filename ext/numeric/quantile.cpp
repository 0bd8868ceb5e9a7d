#include "numeric/quantile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/exact_sum.h"
#include "numeric/rounding.h"
#include "support/value.h"

namespace hopper {
namespace {

bool is_int64(double x) { return to_exact_integer(x).has_value(); }

/// The REAL nearest to (1 - weight) * low + weight * high.
[[gnu::noinline]] double interpolate_exactly(double low, double high, double weight) {
  // Usually all three are 63-bit fixed-point numbers, and the result fits 128 bits.
  const int exponent = std::max(get_biased_exponent(low), get_biased_exponent(high)) - 1023 - 62;
  if (exponent > -1000 && exponent <= 0) {
    const double scale = get_power_of_two(-exponent);
    if (is_int64(low * scale) && is_int64(high * scale) && is_int64(weight * 0x1p63)) {
      const Int128 high_weight = static_cast<std::int64_t>(weight * 0x1p63);
      const Int128 sum =
          static_cast<std::int64_t>(low * scale) * ((Int128{1} << 63) - high_weight) +
          static_cast<std::int64_t>(high * scale) * high_weight;
      return UnroundedFloat::from_signed(split_into_limbs(static_cast<UInt128>(sum)), exponent - 63)
          .round();
    }
  }
  ProductSum sum;
  sum.apply<Change::kAdd>(Term(1.0), Term(low));
  sum.apply<Change::kAdd>(Term(-weight), Term(low));
  sum.apply<Change::kAdd>(Term(weight), Term(high));
  return UnroundedFloat::from_sum(sum).round();
}

}  // namespace

double interpolate(double low, double high, double weight) {
  if (std::isinf(low) && high == -low) return kUndefined;
  if (std::isinf(low) || std::isinf(high)) return low + high;
  if (weight == 0.5) return std::midpoint(low, high) + 0.0;
  // Within a factor of two the gap is exact (Sterbenz), and two roundings stay within 1 ulp.
  const double gap = high - low;
  if (gap <= std::min(std::abs(low), std::abs(high))) return low + weight * gap;
  return interpolate_exactly(low, high, weight);
}

}  // namespace hopper
