// Sums, averages, variances and standard deviations from an exact sum and sum of squares.
#pragma once

#include <cstdint>

#include "numeric/narrow_sums.h"
#include "numeric/rounding.h"

namespace hopper {

enum class MomentStatistic : std::uint8_t {
  kSum,
  kAverage,
  kSampleVariance,
  kPopulationVariance,
  kSampleDeviation,
  kPopulationDeviation,
};

constexpr bool needs_squares(MomentStatistic statistic) {
  return statistic > MomentStatistic::kAverage;
}

/// count * squares - squared_sum, which fits `kSize` limbs.
template <std::size_t kSize>
[[gnu::always_inline]] inline Limbs<kSize> compute_variance_numerator(
    std::uint64_t count, const std::uint64_t* squares, const Limbs<kSize>& squared_sum) {
  Limbs<kSize> numerator{};
  multiply_add(squares, kSize, count, numerator.data());
  if (apply_limbs<Change::kRemove>(numerator.data(), squared_sum)) fail_unbalanced_frame();
  return numerator;
}

/// A statistic that `needs_squares`, of `count` finite values. `get_numerator()` returns their
/// `compute_variance_numerator`.
template <class GetNumerator>
[[gnu::always_inline]] inline double compute_dispersion(MomentStatistic statistic,
                                                        std::uint64_t count,
                                                        GetNumerator get_numerator) {
  using enum MomentStatistic;
  const bool is_sample = statistic == kSampleVariance || statistic == kSampleDeviation;
  if (count <= 1) return count == 0 || is_sample ? kUndefined : 0;
  const UInt128 denominator = UInt128{count} * (is_sample ? count - 1 : count);
  const UnroundedFloat variance = get_numerator() / UnroundedFloat::from_unsigned(denominator);
  return statistic >= kSampleDeviation ? variance.round_square_root() : variance.round();
}

/// `kSum` or `kAverage`. `position` is that of the sum's unit. NaN if it is undefined.
[[gnu::always_inline]] inline double compute_statistic(MomentStatistic statistic,
                                                       const NarrowTotal& total, int position) {
  if (total.count == 0) return kUndefined;
  const UnroundedFloat sum = UnroundedFloat::from_signed(total.sum, position - Term::kUnitPosition);
  if (statistic == MomentStatistic::kSum) return sum.round();
  return (sum / UnroundedFloat::from_unsigned(total.count)).round();
}

/// The same for any statistic.
[[gnu::always_inline]] inline double compute_statistic(MomentStatistic statistic,
                                                       const NarrowSums& sums, int position) {
  if (!needs_squares(statistic)) return compute_statistic(statistic, sums.total, position);
  return compute_dispersion(statistic, sums.total.count, [&] {
    return UnroundedFloat::from_limbs(
        compute_variance_numerator(sums.total.count, sums.squares.data(),
                                   square_limbs<4>(sums.total.get_magnitude())),
        2 * position - ProductSum::kUnitPosition);
  });
}

}  // namespace hopper
