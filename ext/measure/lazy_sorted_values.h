#pragma once

#include <span>
#include <vector>

#include "events/frame.h"
#include "numeric/random_index.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// A copy of one frame's values that is sorted only around the ranks that are read: quickselect
/// that keeps its partitions. Reading k ranks of n values is expected O(n log k).
class LazySortedValues {
 public:
  explicit LazySortedValues(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  /// Copies the cells that are not NaN.
  void assign(std::span<const double> cells);

  [[nodiscard]] std::size_t size() const { return size_; }

  double get_value(std::size_t rank) {
    if (rank - sorted_.begin >= sorted_.size()) sort_around(rank);
    return values_[rank];
  }

 private:
  /// Holds the values that have its ranks.
  struct Partition {
    Frame ranks;
    bool is_sorted = false;
  };

  void sort_around(std::size_t rank);
  double choose_pivot(Frame ranks, std::size_t rank);

  /// Moves the values for which `is_left` holds to the start of `ranks`, and returns their end.
  template <class Predicate>
  std::size_t partition_values(Frame ranks, Predicate is_left);

  InterruptChecker& interrupt_;
  Buffer<double> values_;  // Followed by `kNetworkPadding` infinities.
  std::size_t size_ = 0;
  std::vector<Partition> partitions_;  // In no order. Empty if all values are sorted.
  Frame sorted_;                       // The partition that was read last.
  RandomIndexGenerator random_;
};

}  // namespace hopper
