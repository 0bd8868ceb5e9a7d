// With n pairs, n * sum(ab) - sum(a) * sum(b) is n^2 times the population covariance of a and b.

#include "numeric/comoments.h"

#include <initializer_list>

#include "numeric/exact_formula.h"
#include "numeric/exact_quotient.h"

namespace hopper {

void Comoments::clear() {
  count_ = 0;
  for (ColumnSums* column : {&x_, &y_}) {
    column->infinities = {};
    column->values.clear();
    column->squares.clear();
  }
  products_.clear();
}

void Comoments::merge(const Comoments& other) {
  count_ += other.count_;
  for (const auto column : {&Comoments::x_, &Comoments::y_}) {
    (this->*column).infinities.merge((other.*column).infinities);
    (this->*column).values.merge((other.*column).values);
    (this->*column).squares.merge((other.*column).squares);
  }
  products_.merge(other.products_);
}

void Comoments::serialize(std::string& bytes) const {
  append_varint(bytes, count_);
  for (const ColumnSums* column : {&x_, &y_}) {
    column->infinities.serialize(bytes);
    column->values.serialize(bytes);
    column->squares.serialize(bytes);
  }
  products_.serialize(bytes);
}

void Comoments::deserialize(ByteReader& reader) {
  count_ = deserialize_count(reader);
  for (ColumnSums* column : {&x_, &y_}) {
    column->infinities.deserialize(reader);
    column->values.deserialize(reader);
    column->squares.deserialize(reader);
  }
  products_.deserialize(reader);
}

double Comoments::compute_statistic(PairStatistic statistic) const {
  using enum PairStatistic;
  if (count_ == 0) return kUndefined;
  if (statistic == kAverageX) return compute_average(x_);
  if (statistic == kAverageY) return compute_average(y_);
  if (statistic == kSumOfSquaresX) return compute_sum_of_squares(x_);
  if (statistic == kSumOfSquaresY) return compute_sum_of_squares(y_);
  if (!x_.infinities.empty() || !y_.infinities.empty()) return kUndefined;
  if (statistic == kSlope || statistic == kIntercept) return compute_line(statistic);
  const bool is_correlation = statistic == kCorrelation || statistic == kSquaredCorrelation;
  return is_correlation ? compute_correlation(statistic) : compute_covariance(statistic);
}

double Comoments::compute_average(const ColumnSums& column) const {
  if (!column.infinities.empty()) return column.infinities.get_sum();
  return round_quotient({column.values.get_sum()}, {count_});
}

double Comoments::compute_sum_of_squares(const ColumnSums& column) const {
  if (!column.infinities.empty()) return kUndefined;
  const auto formula = [n = count_](const auto& x, const auto& xx) {
    return round_quotient({xx * n - x * x}, {n});
  };
  return evaluate_formula<1, 2>(count_, formula, column.values, column.squares);
}

double Comoments::compute_covariance(PairStatistic statistic) const {
  const std::uint64_t divisor = statistic == PairStatistic::kSumOfProducts      ? 1
                                : statistic == PairStatistic::kSampleCovariance ? count_ - 1
                                                                                : count_;
  const auto formula = [n = count_, divisor](const auto& x, const auto& y, const auto& xy) {
    return round_quotient({xy * n - x * y}, {n, divisor});
  };
  return evaluate_formula<1, 1, 2>(count_, formula, x_.values, y_.values, products_);
}

double Comoments::compute_line(PairStatistic statistic) const {
  const auto formula = [n = count_, statistic](const auto& x, const auto& y, const auto& xx,
                                               const auto& xy) {
    const auto variance_x = xx * n - x * x;
    return statistic == PairStatistic::kSlope ? round_quotient({xy * n - x * y}, {variance_x})
                                              : round_quotient({y * xx - x * xy}, {variance_x});
  };
  return evaluate_formula<1, 1, 2, 2>(count_, formula, x_.values, y_.values, x_.squares, products_);
}

double Comoments::compute_correlation(PairStatistic statistic) const {
  const auto formula = [n = count_, statistic](const auto& x, const auto& y, const auto& xx,
                                               const auto& xy, const auto& yy) {
    const auto covariance = xy * n - x * y;
    const auto variance_x = xx * n - x * x;
    const auto variance_y = yy * n - y * y;
    if (statistic == PairStatistic::kCorrelation) {
      return round_quotient_root({covariance, covariance}, {variance_x, variance_y},
                                 covariance.is_negative());
    }
    // In standard SQL, a horizontal line fits a constant y perfectly.
    if (variance_y.is_zero() && !variance_x.is_zero()) return 1.0;
    return round_quotient({covariance, covariance}, {variance_x, variance_y});
  };
  return evaluate_formula<1, 1, 2, 2, 2>(count_, formula, x_.values, y_.values, x_.squares,
                                         products_, y_.squares);
}

}  // namespace hopper
