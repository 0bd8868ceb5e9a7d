#pragma once

#include <cstdint>
#include <string>

#include "numeric/exact_accumulator.h"
#include "numeric/infinity_counts.h"
#include "support/value.h"

namespace hopper {

enum class PairStatistic : std::uint8_t {
  kSampleCovariance,
  kPopulationCovariance,
  kCorrelation,
  kSquaredCorrelation,
  kSlope,
  kIntercept,
  kAverageX,
  kAverageY,
  kSumOfSquaresX,
  kSumOfSquaresY,
  kSumOfProducts,
};

/// Covariance, correlation and the least-squares line of y on x, from exact sums. O(1) a change.
class Comoments {
 public:
  /// Skips a pair that has a NULL.
  template <Change kChange>
  [[gnu::always_inline]] void apply(Value y, Value x) {
    if (y.is_null() || x.is_null()) return;
    update_count<kChange>(count_);
    x_.apply<kChange>(x);
    y_.apply<kChange>(y);
    if (is_finite(x) && is_finite(y)) products_.apply<kChange>(to_monomial(x) * to_monomial(y));
  }

  void clear();
  void merge(const Comoments& other);

  /// The count of pairs; for x and then y, the infinity counts, the sum and the sum of squares;
  /// then the sum of products.
  void serialize(std::string& bytes) const;
  void deserialize(ByteReader& reader);

  [[nodiscard]] std::uint64_t get_count() const { return count_; }

  /// NaN where the statistic is undefined.
  [[nodiscard]] double compute_statistic(PairStatistic statistic) const;

 private:
  struct ColumnSums {
    InfinityCounts infinities;
    ExactAccumulator values;
    ExactAccumulator squares;

    template <Change kChange>
    [[gnu::always_inline]] void apply(Value number) {
      if (!is_finite(number)) return infinities.apply<kChange>(number.as_real());
      const Monomial<1> term = to_monomial(number);
      values.apply<kChange>(term);
      squares.apply<kChange>(term * term);
    }
  };

  [[nodiscard]] double compute_average(const ColumnSums& column) const;
  [[nodiscard]] double compute_sum_of_squares(const ColumnSums& column) const;
  [[nodiscard]] double compute_covariance(PairStatistic statistic) const;
  [[nodiscard]] double compute_line(PairStatistic statistic) const;
  [[nodiscard]] double compute_correlation(PairStatistic statistic) const;

  std::uint64_t count_ = 0;
  ColumnSums x_;
  ColumnSums y_;
  ExactAccumulator products_;
};

}  // namespace hopper
