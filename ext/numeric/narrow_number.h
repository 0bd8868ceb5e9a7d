// The fixed-size counterpart of `ExactNumber`, for sums of values of ordinary magnitude. Its loops
// unroll completely and it needs no alignment, which makes a formula about twice as fast.
#pragma once

#include <cstddef>
#include <cstdint>

#include "numeric/limbs.h"

namespace hopper {

/// A sum of products of `kDegree` values, with `kDegree` limbs on each side of the binary point.
/// The caller ensures that no result overflows.
template <std::size_t kDegree>
struct NarrowNumber {
  static constexpr std::size_t kLimbCount = 2 * kDegree;

  Limbs<kLimbCount> limbs{};    ///< The magnitude, least significant first.
  bool has_minus_sign = false;  ///< May be set for zero.

  [[nodiscard]] bool is_zero() const { return limbs == decltype(limbs){}; }
  [[nodiscard]] bool is_negative() const { return has_minus_sign && !is_zero(); }

  [[gnu::always_inline]] NarrowNumber operator*(std::uint64_t factor) const {
    NarrowNumber product{{}, has_minus_sign};
    multiply_add(limbs.data(), kLimbCount, factor, product.limbs.data());
    return product;
  }

  template <std::size_t kOtherDegree>
  [[gnu::always_inline]] auto operator*(const NarrowNumber<kOtherDegree>& other) const {
    NarrowNumber<kDegree + kOtherDegree> product{{}, has_minus_sign != other.has_minus_sign};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kLimbCount; ++i) {
      // The top limb is usually zero.
      if (i == kLimbCount - 1 && limbs[i] == 0) break;
      product.limbs[i + other.limbs.size()] =
          multiply_add(other.limbs.data(), other.limbs.size(), limbs[i], &product.limbs[i]);
    }
    return product;
  }

  [[gnu::always_inline]] NarrowNumber operator+(const NarrowNumber& other) const {
    return add(other, other.has_minus_sign);
  }

  [[gnu::always_inline]] NarrowNumber operator-(const NarrowNumber& other) const {
    return add(other, !other.has_minus_sign);
  }

  /// Converts limbs that are a negative number in two's complement to its magnitude and sign.
  void negate_twos_complement() {
    limbs = apply_sign(limbs, UINT64_MAX);
    has_minus_sign = !has_minus_sign;
  }

 private:
  [[nodiscard, gnu::always_inline]] NarrowNumber add(const NarrowNumber& other,
                                                     bool is_other_negative) const {
    NarrowNumber sum = *this;
    if (has_minus_sign == is_other_negative) {
      apply_limbs<Change::kAdd>(sum.limbs.data(), other.limbs);
    } else if (apply_limbs<Change::kRemove>(sum.limbs.data(), other.limbs)) {
      sum.negate_twos_complement();
    }
    return sum;
  }
};

}  // namespace hopper
