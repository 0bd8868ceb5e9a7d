#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/buffer.h"

namespace hopper {

/// Values kept in order, with access by rank, in about sqrt(n) sorted blocks.
///
/// A change is O(sqrt n), but all of that is moving and adding along arrays, which is faster than a
/// tree's cache misses at any length that fits in memory. Reading a rank is O(log n).
class SortedValues {
 public:
  void insert(double x);

  /// `x` is one of the values.
  void erase(double x);

  double operator[](std::size_t rank) const {
    const auto next = std::ranges::upper_bound(first_ranks_, rank);
    return blocks_[static_cast<std::size_t>(next - first_ranks_.begin()) - 1][rank - *(next - 1)];
  }

 private:
  void update_after_resize(std::size_t block, int change);
  void split_block(std::size_t block);
  void merge_with_next_block(std::size_t block);

  std::vector<Buffer<double>> blocks_{1};
  std::vector<double> separators_;  // Each is >= the block before it and <= the block after it.
  std::vector<std::size_t> first_ranks_{0};  // The rank of each block's first value.
};

}  // namespace hopper
