#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "measure/value_queue.h"
#include "numeric/random_index.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Tracks one rank of a changing frame without sorting the frame.
///
/// This is Floyd and Rivest's selection ("Expected time bounds for selection", 1975), kept between
/// calls. Each band holds the quarter of the values around the rank from the band before it, and
/// only counts the rest, so most changes update one counter. A band is rebuilt when the rank leaves
/// it, which takes as many changes as the band is long. The first call is O(n); while the rank
/// moves no faster than the frame changes, a change is expected amortised O(log n).
class RankTracker {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): value initialisation would zero `sorted_`.
  RankTracker() {}

  void add(double x) {
    for (std::size_t level = 0; level < depth_; ++level) {
      if (!bands_[level].update_counts(x, 1)) return;
      bands_[level].inner_values.push(x);
    }
    if (sorted_count_ > 0) insert_sorted(x);
  }

  /// `x` is in the frame.
  void remove(double x) {
    for (std::size_t level = 0; level < depth_; ++level) {
      if (!bands_[level].update_counts(x, -1)) return;
      bands_[level].inner_values.remove(x);
    }
    if (sorted_count_ > 0) erase_sorted(x);
  }

  /// Discards the state; `add` and `remove` do nothing until the next `get_value`.
  void clear() { depth_ = sorted_count_ = 0; }

  /// The value with this rank in `frame`, which lists all values in insertion order.
  double get_value(std::size_t rank, std::span<const double> frame, InterruptChecker& interrupt);

 private:
  /// Values equal to a bound are only counted, so a band always has fewer values than its source.
  struct Band {
    double low = 0;
    double high = 0;
    std::int64_t count_below_low = 0;
    std::int64_t count_up_to_low = 0;
    std::int64_t count_up_to_high = 0;
    ValueQueue inner_values;

    /// Returns whether `x` lies strictly between the bounds.
    bool update_counts(double x, std::int64_t change) {
      const std::int64_t is_above_low = x > low ? 1 : 0;
      count_below_low += x < low ? change : 0;
      count_up_to_low += change * (1 - is_above_low);
      count_up_to_high += x <= high ? change : 0;
      return (is_above_low & (x < high ? 1 : 0)) != 0;
    }

    [[nodiscard]] bool contains_rank(std::size_t rank) const {
      const auto signed_rank = static_cast<std::int64_t>(rank);
      return signed_rank >= count_below_low && signed_rank < count_up_to_high;
    }
  };

  static constexpr std::size_t kMaxSortSize = 48;

  void rebuild_band(Band& band, std::size_t rank, std::span<const double> source,
                    InterruptChecker& interrupt);
  void assign_sorted(std::span<const double> values);
  void insert_sorted(double x);
  void erase_sorted(double x);

  std::vector<Band> bands_;
  std::size_t depth_ = 0;
  // The values of the innermost band, sorted. A count of 0 means that they are not sorted yet.
  std::array<double, 2 * kMaxSortSize> sorted_;
  std::size_t sorted_count_ = 0;
  RandomIndexGenerator random_;
};

}  // namespace hopper
