// The oracle: statistics by their textbook formulas, in Boost's exact arithmetic.
#pragma once

#include <optional>
#include <vector>

#include "support/database.h"

namespace hopper::test {

/// The REALs on both sides of a true result, which are equal if it is a REAL. Anything between
/// them is within 1 ulp.
struct ExpectedRange {
  double below;
  double above;
};

/// Empty where the result is undefined.
using Expected = std::optional<ExpectedRange>;

bool is_within_expected_range(const Cell& actual, const Expected& expected);

// The cells are INTEGER or finite REAL. `lost_degrees` is 1 for a sample, and 0 for a population.
Expected compute_exact_sum(const Row& x);
Expected compute_exact_average(const Row& x);
Expected compute_exact_covariance(const Row& y, const Row& x, int lost_degrees);
Expected compute_exact_deviation(const Row& x, int lost_degrees);
Expected compute_exact_correlation(const Row& y, const Row& x);
Expected compute_exact_slope(const Row& y, const Row& x);
Expected compute_exact_intercept(const Row& y, const Row& x);

Expected compute_exact_quantile(std::vector<double> values, double fraction);

/// The correctly rounded median, or NaN.
double compute_exact_median(std::vector<double> values);

}  // namespace hopper::test
