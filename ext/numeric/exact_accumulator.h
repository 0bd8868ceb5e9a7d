#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "numeric/exact_number.h"
#include "numeric/exact_sum.h"
#include "numeric/narrow_number.h"
#include "support/value.h"

namespace hopper {

/// The exact product of `kDegree` finite numbers: magnitude * 2^exponent.
template <std::size_t kDegree>
struct Monomial {
  Limbs<kDegree> magnitude;  ///< Least significant limb first.
  std::int64_t exponent;
  std::uint64_t sign_mask;  ///< All ones if the product is negative, and otherwise zero.

  [[gnu::always_inline]] Monomial<kDegree + 1> operator*(const Monomial<1>& factor) const {
    Monomial<kDegree + 1> product{{}, exponent + factor.exponent, sign_mask ^ factor.sign_mask};
    product.magnitude[kDegree] =
        multiply_add(magnitude.data(), kDegree, factor.magnitude[0], product.magnitude.data());
    return product;
  }
};

/// Whether `number` is an INTEGER or a finite REAL.
[[gnu::always_inline]] inline bool is_finite(Value number) {
  return number.is_integer() || (number.is_real() && std::isfinite(number.as_real()));
}

/// Requires `is_finite(number)`.
[[gnu::always_inline]] inline Monomial<1> to_monomial(Value number) {
  const Term term = number.is_real() ? Term(number.as_real()) : Term(number.as_integer());
  return {{term.magnitude},
          std::int64_t{term.position} - Term::kUnitPosition,
          term.is_negative ? UINT64_MAX : 0};
}

/// An exact sum of monomials, O(1) for each change. It stores only the range of limbs that its
/// terms have touched, in carry-save form: each 64-bit limb is a signed 128-bit digit, and carries
/// are propagated when the sum is read.
class ExactAccumulator {
 public:
  template <Change kChange, std::size_t kDegree>
  [[gnu::always_inline]] void apply(const Monomial<kDegree>& term) {
    Digit* digits = get_digits(static_cast<int>(term.exponent >> 6), kDegree + 1);
    // A multiplication shifts across limbs in fewer instructions than two shifts do.
    const std::uint64_t scale = std::uint64_t{1} << (term.exponent & 63);
    // Branchless, because signs are unpredictable: a negative term is added in two's complement, as
    // its inverted limbs plus 1. The top limb has at most 63 bits, and is sign-extended.
    std::uint64_t carry = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kDegree; ++i) {
      const Limbs<2> shifted = split_into_limbs(UInt128{term.magnitude[i]} * scale);
      Digit digit{(shifted[0] | carry) ^ term.sign_mask, 0};
      if (i == 0) apply_limbs<Change::kAdd, 2>(digit.data(), {term.sign_mask & 1, 0});
      apply_limbs<kChange>(digits[i].data(), digit);
      carry = shifted[1];
    }
    apply_limbs<kChange, 2>(digits[kDegree].data(), {carry ^ term.sign_mask, term.sign_mask});
  }

  void clear();
  void merge(const ExactAccumulator& other);

  [[nodiscard]] ExactNumber get_sum() const;

  /// False if the sum has bits below those of `sum`, or is not below 2^(42 * kDegree + 14).
  template <std::size_t kDegree>
  [[gnu::always_inline]] bool try_get_sum(NarrowNumber<kDegree>& sum) const {
    const auto first_offset = static_cast<unsigned>(-static_cast<int>(kDegree) - first_limb_index_);
    if (!has_only_digits(-static_cast<int>(kDegree), sum.limbs.size())) return false;
    Digit carry{};
#pragma GCC unroll 8
    for (unsigned i = 0; i < sum.limbs.size(); ++i) {
      if (first_offset + i < digits_.size()) {
        apply_limbs<Change::kAdd>(carry.data(), digits_[first_offset + i]);
      }
      sum.limbs[i] = carry[0];
      carry = {carry[1], get_sign_mask(carry[1])};
    }
    if (carry[0] != get_sign_mask(sum.limbs.back())) return false;
    if (carry[0] != 0) {
      sum.negate_twos_complement();
    }
    constexpr std::size_t kBitCount = 64 * kDegree + 42 * kDegree + 14;
    std::uint64_t excess_bits = sum.limbs[kBitCount / 64] >> kBitCount % 64;
    for (std::size_t i = kBitCount / 64 + 1; i < sum.limbs.size(); ++i) excess_bits |= sum.limbs[i];
    return excess_bits == 0;
  }

  /// The sum, as `ExactNumber::serialize` writes it.
  void serialize(std::string& bytes) const { get_sum().serialize(bytes); }
  void deserialize(ByteReader& reader);

 private:
  using Digit = Limbs<2>;  ///< In two's complement.

  static bool is_zero_digit(const Digit& digit) { return (digit[0] | digit[1]) == 0; }

  /// The digits of the `count` limbs from `limb_index` on.
  [[gnu::always_inline]] Digit* get_digits(int limb_index, std::size_t count) {
    const auto offset = static_cast<unsigned>(limb_index - first_limb_index_);
    if (std::uint64_t{offset} + count > digits_.size()) [[unlikely]] {
      return extend_range(limb_index, count);
    }
    return digits_.data() + offset;
  }

  /// Whether all digits are zero, except those of the `count` limbs from `limb_index` on.
  [[nodiscard, gnu::always_inline]] bool has_only_digits(int limb_index, std::size_t count) const {
    const auto size = static_cast<int>(digits_.size());
    const int begin = limb_index - first_limb_index_;
    for (int i = std::min(begin, size) - 1; i >= 0; --i) {
      if (!is_zero_digit(digits_[i])) return false;
    }
    for (int i = std::max(begin + static_cast<int>(count), 0); i < size; ++i) {
      if (!is_zero_digit(digits_[i])) return false;
    }
    return true;
  }

  Digit* extend_range(int limb_index, std::size_t count);

  boost::container::small_vector<Digit, 8> digits_;
  int first_limb_index_ = 0;
};

}  // namespace hopper
