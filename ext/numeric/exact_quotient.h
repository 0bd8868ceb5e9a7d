// Correctly rounded quotients of products of exact numbers, and their square roots.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "numeric/exact_number.h"
#include "numeric/narrow_number.h"

namespace hopper {

/// A reference to a number, which may be a temporary of the calling expression.
struct Factor {
  // NOLINTBEGIN(google-explicit-constructor): products are written as {a, b}.
  Factor(const ExactNumber& number)
      : limbs(number.get_limbs()),
        first_limb_index(number.get_first_limb_index()),
        has_minus_sign(number.is_negative()) {}

  template <std::size_t kDegree>
  Factor(const NarrowNumber<kDegree>& number)
      : limbs(number.limbs),
        first_limb_index(-static_cast<int>(kDegree)),
        has_minus_sign(number.has_minus_sign) {}

  Factor(const std::uint64_t& count) : limbs(&count, 1) {}
  // NOLINTEND(google-explicit-constructor)

  std::span<const std::uint64_t> limbs;  ///< The magnitude, which may have leading zeros.
  int first_limb_index = 0;
  bool has_minus_sign = false;
};

/// The factors of a product: from 1 to 5.
using Factors = std::initializer_list<Factor>;

/// The REAL nearest to the quotient, ties to even, and never -0.0. NaN if the divisor is zero.
double round_quotient(Factors dividend, Factors divisor);

/// The same for the square root of the quotient's magnitude. `is_negative` is the result's sign.
double round_quotient_root(Factors dividend, Factors divisor, bool is_negative);

}  // namespace hopper
