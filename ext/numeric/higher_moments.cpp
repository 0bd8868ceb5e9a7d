// With n values, S1 to S4 the sums of their powers, and V = n S2 - S1^2:
//
//   G1 = sqrt(n (n-1)) / (n-2) * (n^2 S3 - S1 (3V + S1^2)) / V^(3/2)
//   G2 = n (n-1) / ((n-2) (n-3)) * (n (n+1) (n S4 - 4 S1 S3 + 3 S2^2) - 6 V^2) / V^2

#include "numeric/higher_moments.h"

#include "numeric/exact_formula.h"
#include "numeric/exact_quotient.h"
#include "numeric/sum_serialization.h"

namespace hopper {

void HigherMoments::clear() {
  finite_count_ = infinite_count_ = 0;
  for (ExactAccumulator& sum : power_sums_) sum.clear();
}

void HigherMoments::merge(const HigherMoments& other) {
  finite_count_ += other.finite_count_;
  infinite_count_ += other.infinite_count_;
  for (std::size_t i = 0; i < power_sums_.size(); ++i) power_sums_[i].merge(other.power_sums_[i]);
}

void HigherMoments::serialize(std::string& bytes) const {
  append_varint(bytes, finite_count_);
  append_varint(bytes, infinite_count_);
  for (const ExactAccumulator& sum : power_sums_) sum.serialize(bytes);
}

void HigherMoments::deserialize(ByteReader& reader) {
  finite_count_ = deserialize_count(reader);
  infinite_count_ = deserialize_count(reader);
  for (ExactAccumulator& sum : power_sums_) sum.deserialize(reader);
}

double HigherMoments::compute_skewness() const {
  const std::uint64_t n = finite_count_;
  if (n < 3 || infinite_count_ != 0) return kUndefined;
  const auto formula = [n](const auto& s1, const auto& s2, const auto& s3) {
    const auto squared_sum = s1 * s1;
    const auto v = s2 * n - squared_sum;
    const auto moment = s3 * n * n - s1 * (v * 3 + squared_sum);
    return round_quotient_root({moment, moment, n, n - 1}, {v, v, v, n - 2, n - 2},
                               moment.is_negative());
  };
  return evaluate_formula<1, 2, 3>(n, formula, power_sums_[0], power_sums_[1], power_sums_[2]);
}

double HigherMoments::compute_kurtosis() const {
  const std::uint64_t n = finite_count_;
  if (n < 4 || infinite_count_ != 0) return kUndefined;
  const auto formula = [n](const auto& s1, const auto& s2, const auto& s3, const auto& s4) {
    const auto v = s2 * n - s1 * s1;
    const auto invariant = s4 * n + s2 * 3 * s2 - s1 * 4 * s3;
    const auto excess = invariant * n * (n + 1) - v * (v * 6);
    return round_quotient({excess, n, n - 1}, {v, v, n - 2, n - 3});
  };
  return evaluate_formula<1, 2, 3, 4>(n, formula, power_sums_[0], power_sums_[1], power_sums_[2],
                                      power_sums_[3]);
}

}  // namespace hopper
