#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "numeric/exact_accumulator.h"
#include "numeric/total.h"
#include "support/value.h"

namespace hopper {

/// Skewness and kurtosis from the exact sums of the first four powers. O(1) a change.
class HigherMoments {
 public:
  /// Skips NULL.
  template <Change kChange>
  [[gnu::always_inline]] void apply(Value number) {
    if (number.is_null()) return;
    if (!is_finite(number)) return update_count<kChange>(infinite_count_);
    update_count<kChange>(finite_count_);
    const Monomial<1> term = to_monomial(number);
    const Monomial<2> square = term * term;
    const Monomial<3> cube = square * term;
    power_sums_[0].apply<kChange>(term);
    power_sums_[1].apply<kChange>(square);
    power_sums_[2].apply<kChange>(cube);
    power_sums_[3].apply<kChange>(cube * term);
  }

  void clear();
  void merge(const HigherMoments& other);

  /// The counts of finite and of infinite values, then the four sums.
  void serialize(std::string& bytes) const;
  void deserialize(ByteReader& reader);

  /// The adjusted Fisher-Pearson coefficient G1. NaN under 3 values, or if they are constant.
  [[nodiscard]] double compute_skewness() const;

  /// The bias-corrected excess kurtosis G2. NaN under 4 values, or if they are constant.
  [[nodiscard]] double compute_kurtosis() const;

 private:
  std::uint64_t finite_count_ = 0;
  std::uint64_t infinite_count_ = 0;
  std::array<ExactAccumulator, 4> power_sums_;
};

}  // namespace hopper
