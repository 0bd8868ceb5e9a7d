// Arbitrary-precision arithmetic for oracles, and its correct rounding to a REAL.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "support/database.h"

namespace hopper::test {

using BigInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                 boost::multiprecision::et_off>;

/// A fraction that is never reduced, because a GCD costs more than the longer products do.
struct Rational {
  BigInteger numerator;
  BigInteger denominator = 1;  ///< Not negative. Zero after a division by zero.

  Rational operator+(const Rational& other) const;
  Rational operator-(const Rational& other) const;
  Rational operator*(const Rational& other) const;
  Rational operator/(const Rational& other) const;
  bool operator<(const Rational& other) const { return (*this - other).numerator < 0; }
};

/// `number` is an INTEGER or a finite REAL.
Rational to_rational(const Cell& number);

/// The nearest REAL, ties to even, and never -0.0. NULL after a division by zero.
Cell round_to_real(const Rational& number);

/// The same for the square root of the magnitude, with the sign of `square`.
Cell round_signed_root(const Rational& square);

}  // namespace hopper::test
