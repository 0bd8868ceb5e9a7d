// Exact sums in a few registers, for what most data is: up to 2^32 values that are zero or lie
// within a factor of 2^42 of each other.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "numeric/exact_sum.h"
#include "numeric/limbs.h"

namespace hopper {

/// A value in the unit of a `NarrowScale`: significand * 2^shift.
struct NarrowTerm {
  std::int64_t significand;
  std::uint64_t shift;
  std::uint64_t count;  ///< 0 for NaN, and otherwise 1.

  /// In two's complement.
  [[nodiscard]] Limbs<2> get_value() const {
    return {static_cast<std::uint64_t>(significand) << shift,
            static_cast<std::uint64_t>(significand >> 1 >> (63 - shift))};
  }

  [[nodiscard]] Limbs<2> get_magnitude() const {
    return NarrowTerm{std::abs(significand), shift, count}.get_value();
  }
};

/// The range of exponents that `NarrowSums` accept. Their unit is the ulp at the lowest.
struct NarrowScale {
  static constexpr unsigned kMaxSpan = 42;
  static constexpr unsigned kNoExponent = 0x1000;
  static constexpr unsigned kInfiniteExponent = 0x7FF;

  /// The biased exponents are `lowest` to `lowest + span`.
  unsigned lowest = kNoExponent;
  unsigned span = 0;

  [[nodiscard]] bool empty() const { return lowest == kNoExponent; }

  /// The `Term::position` of the sums' unit. That of the squares is twice this.
  [[nodiscard]] int get_position() const { return static_cast<int>(lowest - 1); }

  /// Includes the exponent of `x`. False if `x` is zero, subnormal, not finite or too far away.
  bool try_extend(double x) {
    const auto exponent = static_cast<unsigned>(get_biased_exponent(x));
    const unsigned new_lowest = std::min(lowest, exponent);
    const unsigned new_span = std::max(empty() ? 0 : lowest + span, exponent) - new_lowest;
    if (exponent == 0 || exponent == kInfiniteExponent || new_span > kMaxSpan) return false;
    *this = {new_lowest, new_span};
    return true;
  }

  /// Extends the range equally in both directions, to `kMaxSpan`.
  void maximize_span() {
    if (empty()) return;
    lowest -= std::min((kMaxSpan - span) / 2, lowest - 1);
    span = std::min(kMaxSpan, kInfiniteExponent - 1 - lowest);
  }

  /// False if `x` is outside the range. Zero and NaN are in every range.
  [[gnu::always_inline]] bool try_convert(double x, NarrowTerm& term) const {
    // Branchless: whether `x` is zero, NaN or negative can be unpredictable.
    constexpr std::uint64_t kFirstNanBits = (std::uint64_t{kInfiniteExponent} << 52) + 1;
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const std::uint64_t unsigned_bits = bits << 1 >> 1;
    const std::uint64_t number_mask = get_sign_mask(unsigned_bits - kFirstNanBits);
    const std::uint64_t nonzero_mask = get_sign_mask(0 - unsigned_bits) & number_mask;
    const std::uint64_t shift = ((unsigned_bits >> 52) - lowest) & nonzero_mask;
    if (shift > span) return false;
    const std::uint64_t sign_mask = get_sign_mask(bits);
    const std::uint64_t significand =
        ((get_significand(bits) & nonzero_mask) ^ sign_mask) - sign_mask;
    term = {static_cast<std::int64_t>(significand), shift, 0 - number_mask};
    return true;
  }

  /// The same in fewer instructions, but false unless `x` is positive.
  [[gnu::always_inline]] bool try_convert_positive(double x, NarrowTerm& term) const {
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const std::uint64_t shift = (bits >> 52) - lowest;
    if (shift > span) return false;
    term = {static_cast<std::int64_t>(get_significand(bits)), shift, 1};
    return true;
  }

 private:
  static std::uint64_t get_significand(std::uint64_t bits) {
    constexpr std::uint64_t kImplicitBit = std::uint64_t{1} << 52;
    return (bits & (kImplicitBit - 1)) | kImplicitBit;
  }
};

/// The count and sum of some values, as integers in the unit of a `NarrowScale`. The arithmetic is
/// modular, so the difference of two prefix sums is exact even if they overflow.
struct NarrowTotal {
  static constexpr std::uint64_t kMaxValueCount = std::uint64_t{1} << 32;

  Limbs<2> sum;  ///< In two's complement.
  std::uint64_t count;

  template <Change kChange>
  [[gnu::always_inline]] void apply(const NarrowTerm& term) {
    apply<kChange>(NarrowTotal{term.get_value(), term.count});
  }

  template <Change kChange>
  [[gnu::always_inline]] void apply(const NarrowTotal& other) {
    apply_limbs<kChange>(sum.data(), other.sum);
    count = kChange == Change::kAdd ? count + other.count : count - other.count;
  }

  [[nodiscard]] Limbs<2> get_magnitude() const { return apply_sign(sum, get_sign_mask(sum[1])); }
};

/// The same with the sum of squares.
struct NarrowSums {
  NarrowTotal total;
  Limbs<4> squares;

  template <Change kChange>
  [[gnu::always_inline]] void apply(const NarrowTerm& term) {
    total.apply<kChange>(term);
    apply_limbs<kChange>(squares.data(), square_95_bits(term.get_magnitude()));
  }

  template <Change kChange>
  [[gnu::always_inline]] void apply(const NarrowSums& other) {
    total.apply<kChange>(other.total);
    apply_limbs<kChange>(squares.data(), other.squares);
  }
};

}  // namespace hopper
