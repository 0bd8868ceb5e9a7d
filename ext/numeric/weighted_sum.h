#pragma once

#include <cmath>
#include <string>

#include "numeric/exact_accumulator.h"
#include "numeric/exact_quotient.h"
#include "numeric/infinity_counts.h"
#include "support/value.h"

namespace hopper {

/// The exact sums of value * factor and of weights, and their quotient. O(1) a change.
class WeightedSum {
 public:
  /// Skips a row that has a NULL.
  template <Change kChange>
  [[gnu::always_inline]] void apply(Value value, Value weight) {
    if (!value.is_null() && !weight.is_null()) apply<kChange>(value, weight, weight);
  }

  /// `factor` is finite if `weight` is. A NULL `value` makes the quotient undefined.
  template <Change kChange>
  [[gnu::always_inline]] void apply(Value value, Value factor, Value weight) {
    if (!is_finite(weight)) return infinities_.apply<kChange>(kUndefined);
    weights_.apply<kChange>(to_monomial(weight));
    if (is_finite(value)) return products_.apply<kChange>(to_monomial(value) * to_monomial(factor));
    infinities_.apply<kChange>(value.nearest_real() * factor.nearest_real());
  }

  void clear() {
    infinities_ = {};
    products_.clear();
    weights_.clear();
  }

  void merge(const WeightedSum& other) {
    infinities_.merge(other.infinities_);
    products_.merge(other.products_);
    weights_.merge(other.weights_);
  }

  /// The infinity counts of the products, the sum of the finite ones, then that of the weights.
  void serialize(std::string& bytes) const {
    infinities_.serialize(bytes);
    products_.serialize(bytes);
    weights_.serialize(bytes);
  }

  void deserialize(ByteReader& reader) {
    infinities_.deserialize(reader);
    products_.deserialize(reader);
    weights_.deserialize(reader);
  }

  [[nodiscard]] bool has_weight() const { return !weights_.get_sum().is_zero(); }

  /// NaN if the sum of the weights is zero.
  [[nodiscard]] double compute_average() const {
    const ExactNumber total_weight = weights_.get_sum();
    if (infinities_.empty()) return round_quotient({products_.get_sum()}, {total_weight});
    if (total_weight.is_zero()) return kUndefined;
    return total_weight.is_negative() ? -infinities_.get_sum() : infinities_.get_sum();
  }

 private:
  InfinityCounts infinities_;
  ExactAccumulator products_;
  ExactAccumulator weights_;
};

}  // namespace hopper
