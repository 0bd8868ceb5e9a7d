// A 63-bit approximation decides the rounding unless it lies within its error of the midpoint of
// two REALs, which is about once in 40 results. Only then are the exact products computed.

#include "numeric/exact_quotient.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "numeric/undefined.h"

namespace hopper {
namespace {

/// significand * 2^exponent, where the top bit of `significand` is set unless it is zero.
struct Approximation {
  std::uint64_t significand = 0;
  int exponent = 0;
};

/// A bound on the error of a result, in units of its last bit. Each truncation to 64 bits loses
/// less than 2 units: 9 of them in a product of 5 factors, and 2 more in the division. The errors
/// of a dividend and a divisor have opposite signs. A root halves their sum and adds at most 8.
constexpr std::uint64_t kMaxError = 24;

/// The leading 64 bits of `high` * 2^64 + `low`, times 2^exponent. `high` is not zero.
Approximation truncate_limbs(std::uint64_t high, std::uint64_t low, int exponent) {
  const int shift = std::countl_zero(high);
  return {shift_limbs_left(low, high, shift), exponent + 64 - shift};
}

[[gnu::always_inline]] inline Approximation approximate_product(Factors factors) {
  Approximation product{std::uint64_t{1} << 63, -63};
  for (const Factor& factor : factors) {
    std::size_t size = factor.limbs.size();
    while (size > 0 && factor.limbs[size - 1] == 0) --size;
    if (size == 0) return {};
    const Approximation next =
        truncate_limbs(factor.limbs[size - 1], size > 1 ? factor.limbs[size - 2] : 0,
                       64 * (factor.first_limb_index + static_cast<int>(size) - 2));
    const Limbs<2> bits = split_into_limbs(UInt128{product.significand} * next.significand);
    // The product has 127 or 128 bits.
    const bool is_short = bits[1] >> 63 == 0;
    product = {is_short ? shift_limbs_left(bits[0], bits[1], 1) : bits[1],
               product.exponent + next.exponent + (is_short ? 63 : 64)};
  }
  return product;
}

/// Nothing if the divisor is zero.
std::optional<Approximation> approximate_quotient(Factors dividend_factors,
                                                  Factors divisor_factors) {
  const Approximation divisor = approximate_product(divisor_factors);
  if (divisor.significand == 0) return std::nullopt;
  const Approximation dividend = approximate_product(dividend_factors);
  if (dividend.significand == 0) return dividend;
  const auto quotient =
      static_cast<std::uint64_t>((UInt128{dividend.significand} << 63) / divisor.significand);
  return truncate_limbs(quotient, 0, dividend.exponent - divisor.exponent - 127);
}

ExactNumber multiply_magnitudes(ExactNumber product, Factors factors) {
  for (const Factor& factor : factors) {
    product = product * ExactNumber::from_limbs(factor.limbs, factor.first_limb_index);
  }
  return product;
}

/// One Newton step from the root of the nearest REAL.
Approximation approximate_root(Approximation square) {
  const int shift = 60 + (square.exponent & 1);
  const UInt128 scaled_square = UInt128{square.significand} << shift;
  const double estimate = std::sqrt(static_cast<double>(square.significand) *
                                    static_cast<double>(std::int64_t{1} << shift));
  const auto rough_root = static_cast<std::int64_t>(estimate);
  const auto residual =
      static_cast<Int128>(scaled_square - static_cast<UInt128>(Int128{rough_root} * rough_root));
  const auto scaled_residual = static_cast<double>(static_cast<std::int64_t>(residual >> 20));
  const auto root = static_cast<std::uint64_t>(
      rough_root + static_cast<std::int64_t>(scaled_residual * 0x1p19 / estimate));
  const int leading_zeros = std::countl_zero(root);
  return {root << leading_zeros, (square.exponent - shift) / 2 - leading_zeros};
}

/// `subtract_midpoint(midpoint)` has the sign of the exact magnitude minus `midpoint`.
template <class SubtractMidpoint>
double round_approximation(Approximation magnitude, bool is_negative,
                           SubtractMidpoint subtract_midpoint) {
  constexpr int kMinUlpExponent = -1074;
  constexpr int kMaxUlpExponent = 971;
  const int ulp_exponent = std::max(magnitude.exponent + 11, kMinUlpExponent);
  if (ulp_exponent > kMaxUlpExponent) return is_negative ? -kInfinity : kInfinity;
  const int dropped_bit_count = ulp_exponent - magnitude.exponent;
  if (dropped_bit_count > 65) return 0;

  const auto truncated =
      static_cast<std::uint64_t>(UInt128{magnitude.significand} >> dropped_bit_count);
  const auto excess =
      Int128{magnitude.significand} - (Int128{2 * truncated + 1} << (dropped_bit_count - 1));
  bool rounds_up = excess > 0;
  if (excess >= -Int128{kMaxError} && excess <= Int128{kMaxError}) [[unlikely]] {
    const ExactNumber difference =
        subtract_midpoint(ExactNumber::from_scaled_integer(2 * truncated + 1, ulp_exponent - 1));
    rounds_up = difference.is_zero() ? truncated % 2 == 1 : difference.is_positive();
  }
  // The implicit bit and the carry of rounding both add to the exponent field.
  const std::uint64_t bits = (static_cast<std::uint64_t>(ulp_exponent - kMinUlpExponent) << 52) +
                             truncated + (rounds_up ? 1 : 0);
  const auto rounded = std::bit_cast<double>(bits);
  return (is_negative ? -rounded : rounded) + 0.0;
}

}  // namespace

double round_quotient(Factors dividend, Factors divisor) {
  const std::optional<Approximation> quotient = approximate_quotient(dividend, divisor);
  if (!quotient) return kUndefined;
  if (quotient->significand == 0) return 0;
  bool is_negative = false;
  for (const Factors factors : {dividend, divisor}) {
    for (const Factor& factor : factors) is_negative = is_negative != factor.has_minus_sign;
  }
  return round_approximation(*quotient, is_negative, [&](const ExactNumber& midpoint) {
    return multiply_magnitudes(ExactNumber(1), dividend) - multiply_magnitudes(midpoint, divisor);
  });
}

double round_quotient_root(Factors dividend, Factors divisor, bool is_negative) {
  const std::optional<Approximation> quotient = approximate_quotient(dividend, divisor);
  if (!quotient) return kUndefined;
  if (quotient->significand == 0) return 0;
  return round_approximation(approximate_root(*quotient), is_negative,
                             [&](const ExactNumber& midpoint) {
                               return multiply_magnitudes(ExactNumber(1), dividend) -
                                      multiply_magnitudes(midpoint * midpoint, divisor);
                             });
}

}  // namespace hopper
