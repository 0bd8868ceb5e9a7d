// From exact integers to the REAL nearest to their quotient or root. Only integer arithmetic and
// IEEE operations are used, so every processor gives the same bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "numeric/exact_sum.h"
#include "support/int128.h"

namespace hopper {

/// The leading 128 bits of a number: bits * 2^exponent. The top bit is set unless the number is
/// zero, and the lowest is set if anything was truncated, which is all that rounding needs.
struct UnroundedFloat {
  UInt128 bits = 0;
  int exponent = 0;
  bool is_negative = false;

  /// Of the integer with these limbs, lowest first, times 2^exponent.
  static UnroundedFloat from_limbs(std::span<const std::uint64_t> limbs, int exponent,
                                   bool is_negative = false) {
    std::size_t size = limbs.size();
    while (size > 0 && limbs[size - 1] == 0) --size;
    Limbs<4> top{};  // Limbs below the top three only decide whether anything is truncated.
    for (std::size_t i = 0; i < size; ++i) top[i + 3 < size ? 0 : i + 4 - size] |= limbs[i];
    return from_limbs(top, exponent + 64 * (static_cast<int>(size) - 4), is_negative);
  }

  /// The same from at most four limbs, which stay in registers.
  [[gnu::always_inline]] static UnroundedFloat from_limbs(const Limbs<4>& limbs, int exponent,
                                                          bool is_negative = false) {
    auto [fourth, third, second, first] = limbs;
    if ((first | second | third | fourth) == 0) return {};
    for (exponent += 128; first == 0; exponent -= 64) {
      first = std::exchange(second, std::exchange(third, std::exchange(fourth, 0)));
    }
    const int shift = std::countl_zero(first);
    const std::uint64_t sticky_bit = (third << shift | fourth) != 0 ? 1 : 0;
    return {join_limbs(shift_limbs_left(third, second, shift) | sticky_bit,
                       shift_limbs_left(second, first, shift)),
            exponent - shift, is_negative};
  }

  [[gnu::always_inline]] static UnroundedFloat from_unsigned(UInt128 n) {
    const auto [low, high] = split_into_limbs(n);
    return high == 0 ? from_limbs(Limbs<4>{0, 0, 0, low}, -192)
                     : from_limbs(Limbs<4>{0, 0, low, high}, -128);
  }

  /// Of n * 2^exponent, with `n` in two's complement.
  [[gnu::always_inline]] static UnroundedFloat from_signed(const Limbs<2>& n, int exponent) {
    const std::uint64_t sign_mask = get_sign_mask(n[1]);
    const auto [low, high] = apply_sign(n, sign_mask);
    return from_limbs(Limbs<4>{0, 0, low, high}, exponent - 128, sign_mask != 0);
  }

  /// Of a `TermSum` or a `ProductSum`.
  template <class Sum>
  static UnroundedFloat from_sum(Sum& sum) {
    return from_sum(sum, Sum::kUnitPosition);
  }

  /// Of a sum in units of 2^-unit_position.
  template <std::size_t kLimbs>
  static UnroundedFloat from_sum(SignedSum<kLimbs>& sum, int unit_position) {
    sum.trim();
    const std::size_t begin = std::min(sum.get_positive().begin(), sum.get_negative().begin());
    std::size_t end = std::max(sum.get_positive().end(), sum.get_negative().end());
    const std::uint64_t* larger = sum.get_positive().get_limbs();
    const std::uint64_t* smaller = sum.get_negative().get_limbs();
    while (end > begin && larger[end - 1] == smaller[end - 1]) --end;
    if (end <= begin) return {};
    const bool is_negative = larger[end - 1] < smaller[end - 1];
    if (is_negative) std::swap(larger, smaller);
    std::array<std::uint64_t, kLimbs> difference;
    bool borrow = false;
    for (std::size_t i = begin; i < end; ++i) {
      Limbs<2> limb{larger[i], 0};
      apply_limbs<Change::kRemove, 2>(limb.data(), {smaller[i], 0});
      apply_limbs<Change::kRemove, 2>(limb.data(), {borrow ? 1U : 0U, 0});
      difference[i] = limb[0];
      borrow = limb[1] != 0;
    }
    return from_limbs(std::span(difference).subspan(begin, end - begin),
                      64 * static_cast<int>(begin) - unit_position, is_negative);
  }

  /// The product, to 125 bits or more.
  UnroundedFloat operator*(const UnroundedFloat& other) const {
    const auto top = [](UInt128 n) { return n >> 64; };
    const auto bottom = [](UInt128 n) { return UInt128{static_cast<std::uint64_t>(n)}; };
    UnroundedFloat product =
        from_unsigned(top(bits) * top(other.bits) + top(top(bits) * bottom(other.bits)) +
                      top(bottom(bits) * top(other.bits)));
    product.exponent += exponent + other.exponent + 128;
    product.is_negative = is_negative != other.is_negative;
    return product;
  }

  /// The quotient, to 63 bits or more. The divisor is not zero.
  [[gnu::always_inline]] UnroundedFloat operator/(const UnroundedFloat& divisor) const {
    if (bits == 0) return {};
    const auto top = static_cast<std::uint64_t>(divisor.bits >> 64);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the top bit is set.
    const auto quotient = static_cast<std::uint64_t>((bits >> 1) / top);
    const bool is_inexact = UInt128{quotient} * top << 1 != bits;
    const int shift = quotient >> 63 == 0 ? 1 : 0;
    return {UInt128{quotient << shift} << 64 | (is_inexact ? 1U : 0U),
            exponent - divisor.exponent - 127 - shift, is_negative != divisor.is_negative};
  }

  /// The nearest REAL.
  [[nodiscard, gnu::always_inline]] double round() const {
    const auto top = static_cast<std::int64_t>(bits >> 65) | (bits << 63 != 0 ? 1 : 0);
    return apply_scale(static_cast<double>(top), exponent + 65);
  }

  /// The root of the magnitude, with this number's sign, within 0.51 ulp.
  [[nodiscard, gnu::always_inline]] double round_square_root() const {
    if (bits == 0) return 0;
    // With 105 or 106 bits, the integer part of the root is a REAL's 53.
    const int shift = 22 + (exponent & 1);
    const auto [low, high] = split_into_limbs(bits);
    const std::uint64_t low_square = shift_limbs_left(low, high, 64 - shift);
    const auto high_square = static_cast<std::int64_t>(high >> (shift - 20));
    const auto estimate =
        static_cast<std::int64_t>(std::sqrt(static_cast<double>(high_square) * 0x1p44));
    const auto unsigned_estimate = static_cast<std::uint64_t>(estimate);
    const auto excess =
        static_cast<std::int64_t>(low_square - unsigned_estimate * unsigned_estimate);
    // Branchless: each arithmetic shift is -1 if the estimate is off in that direction.
    const std::int64_t root =
        estimate - ((estimate - excess) >> 63) + ((excess + estimate - 1) >> 63);
    return apply_scale(static_cast<double>(root), (exponent + shift) >> 1);
  }

 private:
  [[nodiscard]] double apply_scale(double magnitude, int power) const {
    const double x = is_negative ? -magnitude : magnitude;
    // Adding zero turns a result that underflowed to -0.0 into 0.0.
    if (power < -1022 || power > 1023) return std::ldexp(x, power) + 0.0;
    return x * get_power_of_two(power);
  }
};

}  // namespace hopper
