#include "measure/rational.h"

#include <algorithm>
#include <cmath>

namespace hopper::test {
namespace {

int get_bit_count(const BigInteger& magnitude) { return static_cast<int>(msb(magnitude)) + 1; }

/// Rounds the `degree`th root of the magnitude, where `degree` is 1 or 2.
Cell round_root(const Rational& number, int degree) {
  if (number.denominator == 0) return {};
  if (number.numerator == 0) return 0.0;
  BigInteger dividend = abs(number.numerator);
  BigInteger divisor = number.denominator;
  // In units of 2^exponent, the result has about 64 bits.
  const int exponent = (get_bit_count(dividend) - get_bit_count(divisor)) / degree - 64;
  (exponent < 0 ? dividend : divisor) <<= degree * std::abs(exponent);
  const BigInteger truncated = degree == 1 ? dividend / divisor : sqrt(dividend / divisor);
  const bool is_exact = pow(truncated, degree) * divisor == dividend;

  const int dropped_bit_count = std::max(get_bit_count(truncated) - 53, -1074 - exponent);
  auto significand = static_cast<std::uint64_t>(truncated >> dropped_bit_count);
  const BigInteger midpoint = BigInteger(2 * significand + 1) << (dropped_bit_count - 1);
  const bool is_tie = truncated == midpoint && is_exact;
  if (is_tie ? significand % 2 == 1 : truncated >= midpoint) ++significand;
  const double magnitude =
      std::ldexp(static_cast<double>(significand), exponent + dropped_bit_count);
  return (number.numerator < 0 ? -magnitude : magnitude) + 0.0;
}

}  // namespace

Rational Rational::operator+(const Rational& other) const {
  if (denominator == 0 || other.denominator == 0) return {0, 0};
  if (denominator < other.denominator) return other + *this;
  // Keeps sums of REALs short: their denominators are powers of 2.
  if (denominator % other.denominator == 0) {
    return {numerator + other.numerator * (denominator / other.denominator), denominator};
  }
  return {numerator * other.denominator + other.numerator * denominator,
          denominator * other.denominator};
}

Rational Rational::operator-(const Rational& other) const {
  return *this + Rational{-other.numerator, other.denominator};
}

Rational Rational::operator*(const Rational& other) const {
  return {numerator * other.numerator, denominator * other.denominator};
}

Rational Rational::operator/(const Rational& other) const {
  if (other.denominator == 0) return other;
  return *this * Rational{other.denominator * other.numerator.sign(), abs(other.numerator)};
}

Rational to_rational(const Cell& number) {
  if (number.is_integer()) return {number.integer()};
  int exponent = 0;
  const double fraction = std::frexp(number.real(), &exponent);
  const BigInteger significand = static_cast<std::int64_t>(std::ldexp(fraction, 53));
  const BigInteger power = BigInteger(1) << std::abs(exponent - 53);
  return exponent < 53 ? Rational{significand, power} : Rational{significand * power};
}

Cell round_to_real(const Rational& number) { return round_root(number, 1); }

Cell round_signed_root(const Rational& square) { return round_root(square, 2); }

}  // namespace hopper::test
