#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "numeric/exact_sum.h"
#include "numeric/moment_statistics.h"
#include "numeric/narrow_sums.h"
#include "numeric/total.h"

namespace hopper {

/// The exact sum and sum of squares of a frame, in O(1) for each change and result. A result
/// depends only on the values now in the frame: not on their order, nor on those that left.
///
/// The sums are narrow until a value does not fit, and wide from then on.
class Moments {
 public:
  /// Skips NaN.
  template <Change kChange>
  [[gnu::always_inline]] void apply(double x) {
    NarrowTerm term;
    if (!can_apply_narrow<kChange>() || !scale_.try_convert(x, term)) {
      return apply_outside_scale<kChange>(x);
    }
    narrow_.apply<kChange>(term);
    apply_limbs<kChange>(magnitude_sum_.data(), term.get_magnitude());
  }

  /// Faster than `apply` for each value.
  void add_values(std::span<const double> values);

  template <Change kChange>
  void apply(std::int64_t n) {
    if (fits_significand(n)) return apply<kChange>(static_cast<double>(n));
    convert_to_wide().apply<kChange>(Term(n));
  }

  void clear() {
    // The next frame is likely to need the same scale, unless that has just proved too small.
    if (is_wide_) scale_ = {};
    narrow_ = {};
    magnitude_sum_ = {};
    is_wide_ = false;
  }

  void merge(const Moments& other);

  /// The `Total`, then the sum of squares.
  void serialize(std::string& bytes) const;
  void deserialize(ByteReader& reader);

  /// NaN if the statistic is undefined.
  double compute(MomentStatistic statistic);

 private:
  struct WideSums {
    Total total;
    WideInteger<kProductLimbs> squares;

    template <Change kChange>
    void apply(Term x) {
      total.apply<kChange>(x);
      squares.apply<kChange>(UInt128{x.magnitude} * x.magnitude, 2 * x.position);
    }

    UnroundedFloat get_variance_numerator();
  };

  template <Change kChange>
  [[nodiscard]] bool can_apply_narrow() const {
    return !is_wide_ &&
           narrow_.total.count != (kChange == Change::kAdd ? NarrowTotal::kMaxValueCount : 0);
  }

  template <Change kChange>
  void apply_outside_scale(double x);
  WideSums& convert_to_wide();
  void copy_narrow_sums(WideSums& target) const;

  NarrowSums narrow_{};
  Limbs<2> magnitude_sum_{};  // Wide sums keep the values of each sign separately.
  NarrowScale scale_;
  bool is_wide_ = false;
  std::unique_ptr<WideSums> wide_;
};

}  // namespace hopper
