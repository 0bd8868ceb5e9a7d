#include "numeric/moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace hopper {
namespace {

/// `shift` is from 0 to 63.
template <std::size_t kSize>
void shift_left(Limbs<kSize>& limbs, unsigned shift) {
  std::uint64_t lower = 0;
  for (std::uint64_t& limb : limbs)
    limb = shift_limbs_left(std::exchange(lower, limb), limb, shift);
}

}  // namespace

template <Change kChange>
void Moments::apply_outside_scale(double x) {
  if (std::isnan(x)) return;
  if (const NarrowScale previous = scale_; can_apply_narrow<kChange>() && scale_.try_extend(x)) {
    if (!previous.empty()) {
      const unsigned shift = previous.lowest - scale_.lowest;
      shift_left(narrow_.total.sum, shift);
      shift_left(magnitude_sum_, shift);
      shift_left(narrow_.squares, shift);
      shift_left(narrow_.squares, shift);
    }
    apply<kChange>(x);
  } else if (std::isinf(x)) {
    convert_to_wide().total.apply<kChange>(x);
  } else {
    convert_to_wide().apply<kChange>(Term(x));
  }
}

template void Moments::apply_outside_scale<Change::kAdd>(double);
template void Moments::apply_outside_scale<Change::kRemove>(double);

void Moments::add_values(std::span<const double> values) {
  if (!is_wide_ && narrow_.total.count + values.size() <= NarrowTotal::kMaxValueCount) {
    // Without values, extending the scale shifts no sums.
    if (narrow_.total.count == 0) {
      for (const double x : values) scale_.try_extend(x);
    }
    NarrowSums sums{};  // A local stays in registers.
    const NarrowScale scale = scale_;
    for (NarrowTerm term; !values.empty() && scale.try_convert_positive(values[0], term);) {
      sums.apply<Change::kAdd>(term);
      values = values.subspan(1);
    }
    narrow_.apply<Change::kAdd>(sums);
    apply_limbs<Change::kAdd>(magnitude_sum_.data(), sums.total.sum);
  }
  for (const double x : values) apply<Change::kAdd>(x);
}

void Moments::copy_narrow_sums(WideSums& target) const {
  const auto position = static_cast<unsigned>(scale_.empty() ? 0 : scale_.get_position());
  const auto& [total, squares] = narrow_;
  const UInt128 magnitudes = join_limbs(magnitude_sum_[0], magnitude_sum_[1]);
  const UInt128 negatives = (magnitudes - join_limbs(total.sum[0], total.sum[1])) / 2;
  target.total.reset(total.count, magnitudes - negatives, negatives, position);
  target.squares.clear();
  target.squares.apply<Change::kAdd>(join_limbs(squares[0], squares[1]), 2 * position);
  target.squares.apply<Change::kAdd>(join_limbs(squares[2], squares[3]), 2 * position + 128);
}

Moments::WideSums& Moments::convert_to_wide() {
  if (is_wide_) return *wide_;
  if (!wide_) wide_ = std::make_unique<WideSums>();
  copy_narrow_sums(*wide_);
  is_wide_ = true;
  return *wide_;
}

void Moments::merge(const Moments& other) {
  std::optional<WideSums> converted;
  if (!other.is_wide_) other.copy_narrow_sums(converted.emplace());
  const WideSums& source = converted ? *converted : *other.wide_;
  WideSums& target = convert_to_wide();
  target.total.merge(source.total);
  target.squares.merge(source.squares);
}

void Moments::serialize(std::string& bytes) const {
  std::optional<WideSums> converted;
  if (!is_wide_) copy_narrow_sums(converted.emplace());
  const WideSums& sums = converted ? *converted : *wide_;
  sums.total.serialize(bytes);
  serialize_sum(bytes, sums.squares);
}

void Moments::deserialize(ByteReader& reader) {
  WideSums& sums = convert_to_wide();
  sums.total.deserialize(reader);
  deserialize_sum(reader, sums.squares);
}

// From the top six limbs of the squares and the matching four of the sum, which is exact for any
// values that narrow sums could hold. Otherwise some value is far smaller than the largest. Then
// the subtraction cancels at most log2(n) bits, and the truncated limbs lie far below the last bit.
UnroundedFloat Moments::WideSums::get_variance_numerator() {
  squares.trim();
  const std::size_t base = (std::max<std::size_t>(squares.end(), 5) - 5) / 2;
  Limbs<4> sum;
  Limbs<4> negatives;
  std::copy_n(total.get_finite_sum().get_positive().get_limbs() + base, sum.size(), sum.begin());
  std::copy_n(total.get_finite_sum().get_negative().get_limbs() + base, sum.size(),
              negatives.begin());
  const bool is_negative = apply_limbs<Change::kRemove>(sum.data(), negatives);
  return UnroundedFloat::from_limbs(
      compute_variance_numerator(total.get_finite_count(), squares.get_limbs() + 2 * base,
                                 square_limbs<7>(apply_sign(sum, is_negative ? UINT64_MAX : 0))),
      128 * static_cast<int>(base) - ProductSum::kUnitPosition);
}

double Moments::compute(MomentStatistic statistic) {
  if (!is_wide_) return compute_statistic(statistic, narrow_, scale_.get_position());
  Total& total = wide_->total;
  if (statistic == MomentStatistic::kSum) return total.get_sum();
  if (statistic == MomentStatistic::kAverage) return total.get_average();
  if (!total.has_only_finite_values()) return kUndefined;
  return compute_dispersion(statistic, total.get_finite_count(),
                            [this] { return wide_->get_variance_numerator(); });
}

}  // namespace hopper
