#include "measure/exact.h"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>

namespace hopper::test {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;

// Every finite REAL times 2^kScale is an integer.
constexpr unsigned kScale = 1074;

Integer to_fixed_point(double x) {
  int power = 0;
  const Integer digits = static_cast<std::int64_t>(std::ldexp(std::frexp(std::abs(x), &power), 53));
  return (digits << (power + kScale) >> 53) * (x < 0 ? -1 : 1);
}

Integer to_fixed_point(const Cell& x) {
  return x.is_integer() ? Integer(x.integer()) * to_fixed_point(1.0) : to_fixed_point(x.real());
}

/// The REALs around the `power`th root of dividend / divisor, which is scaled, by bisection.
Expected find_enclosing_range(const Integer& dividend, const Integer& divisor, unsigned power = 1) {
  if (divisor <= 0) return std::nullopt;
  const auto get_product = [&](std::uint64_t bits) {
    return pow(to_fixed_point(std::bit_cast<double>(bits)), power) * divisor;
  };
  std::uint64_t low = 0;
  auto high = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
  while (high - low > 1) {
    const std::uint64_t middle = low + (high - low) / 2;
    (get_product(middle) <= abs(dividend) ? low : high) = middle;
  }
  const auto inner = std::bit_cast<double>(low);
  const double outer = get_product(low) == abs(dividend) ? inner : std::bit_cast<double>(high);
  return dividend < 0 ? ExpectedRange{-outer, -inner} : ExpectedRange{inner, outer};
}

Integer compute_sum(const Row& x) {
  Integer total;
  for (const Cell& cell : x) total += to_fixed_point(cell);
  return total;
}

/// n^2 times the sum of the products of deviations from the means, scaled twice.
Integer compute_comoment(const Row& y, const Row& x) {
  const Integer sum_y = compute_sum(y);
  const Integer sum_x = compute_sum(x);
  Integer total;
  for (std::size_t i = 0; i < x.size(); ++i) {
    total += (to_fixed_point(y[i]) * y.size() - sum_y) * (to_fixed_point(x[i]) * x.size() - sum_x);
  }
  return total;
}

Integer get_comoment_divisor(const Row& x, int lost_degrees) {
  const Integer count = x.size();
  return count * count * (count - lost_degrees);
}

}  // namespace

bool is_within_expected_range(const Cell& actual, const Expected& expected) {
  if (actual.is_null() || !expected) return actual.is_null() && !expected;
  return actual != Cell(-0.0) && expected->below <= actual.real() &&
         actual.real() <= expected->above;
}

Expected compute_exact_sum(const Row& x) {
  return find_enclosing_range(compute_sum(x), x.empty() ? 0 : 1);
}

Expected compute_exact_average(const Row& x) {
  return find_enclosing_range(compute_sum(x), x.size());
}

Expected compute_exact_covariance(const Row& y, const Row& x, int lost_degrees) {
  return find_enclosing_range(compute_comoment(y, x),
                              get_comoment_divisor(x, lost_degrees) * to_fixed_point(1.0));
}

Expected compute_exact_deviation(const Row& x, int lost_degrees) {
  return find_enclosing_range(compute_comoment(x, x), get_comoment_divisor(x, lost_degrees), 2);
}

Expected compute_exact_correlation(const Row& y, const Row& x) {
  const Integer joint = compute_comoment(y, x) * to_fixed_point(1.0);
  return find_enclosing_range(joint * abs(joint), compute_comoment(x, x) * compute_comoment(y, y),
                              2);
}

Expected compute_exact_slope(const Row& y, const Row& x) {
  return find_enclosing_range(compute_comoment(y, x) * to_fixed_point(1.0), compute_comoment(x, x));
}

Expected compute_exact_intercept(const Row& y, const Row& x) {
  return find_enclosing_range(
      compute_sum(y) * compute_comoment(x, x) - compute_sum(x) * compute_comoment(y, x),
      compute_comoment(x, x) * x.size());
}

Expected compute_exact_quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const Integer low = to_fixed_point(values[static_cast<std::size_t>(std::floor(rank))]);
  const Integer high = to_fixed_point(values[static_cast<std::size_t>(std::ceil(rank))]);
  return find_enclosing_range(
      low * to_fixed_point(1.0) + (high - low) * to_fixed_point(rank - std::floor(rank)),
      to_fixed_point(1.0));
}

double compute_exact_median(std::vector<double> values) {
  if (values.empty()) return std::nan("");
  std::ranges::sort(values);
  const double low = values[(values.size() - 1) / 2];
  const double high = values[values.size() / 2];
  // One of the two steps is exact, whichever way round they are taken.
  return (std::isinf(low + high) ? low / 2 + high / 2 : (low + high) / 2) + 0.0;
}

}  // namespace hopper::test
