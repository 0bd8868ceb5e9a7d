#include "measure/lazy_sorted_values.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/sorting_network.h"
#include "numeric/undefined.h"

namespace hopper {

void LazySortedValues::assign(std::span<const double> cells) {
  if (values_.size() < cells.size() + kNetworkPadding) {
    resize_for_overwrite(values_, cells.size() + cells.size() / 8 + kMaxNetworkSize);
  }
  double* values = values_.data();
  std::size_t count = 0;
  interrupt_.for_each(0, cells.size(), [&](std::size_t i) {
    values[count] = cells[i];
    count += std::isnan(cells[i]) ? 0 : 1;
  });
  std::fill_n(values + count, kNetworkPadding, kInfinity);
  size_ = count;
  partitions_.clear();
  if (count > kMaxNetworkSize) {
    partitions_.push_back({.ranks = {0, count}});
    sorted_ = {};
  } else {
    if (count > 1) sort_with_network(values, count);
    sorted_ = {0, count};
  }
}

template <class Predicate>
std::size_t LazySortedValues::partition_values(Frame ranks, Predicate is_left) {
  double* values = values_.data();
  std::size_t left_end = ranks.begin;
  // Lomuto's scheme with an unconditional swap, which has no branch to mispredict.
  interrupt_.for_each(ranks.begin, ranks.end, [&](std::size_t i) {
    const double x = values[i];
    values[i] = values[left_end];
    values[left_end] = x;
    left_end += is_left(x) ? 1 : 0;
  });
  return left_end;
}

void LazySortedValues::sort_around(std::size_t rank) {
  Partition& found = *std::ranges::find_if(partitions_, [rank](const Partition& partition) {
    return rank - partition.ranks.begin < partition.ranks.size();
  });
  Partition current = std::exchange(found, partitions_.back());
  partitions_.pop_back();
  while (!current.is_sorted && current.ranks.size() > kMaxNetworkSize) {
    const Frame ranks = current.ranks;
    const double pivot = choose_pivot(ranks, rank);
    std::size_t split = partition_values(ranks, [pivot](double x) { return x < pivot; });
    // If the pivot is the minimum, its duplicates are split off, and those are sorted.
    const bool is_minimum = split == ranks.begin;
    if (is_minimum) split = partition_values(ranks, [pivot](double x) { return x <= pivot; });
    const Partition left{.ranks = {ranks.begin, split}, .is_sorted = is_minimum};
    const Partition right{.ranks = {split, ranks.end}};
    partitions_.push_back(rank < split ? right : left);
    current = rank < split ? left : right;
  }
  // Sorting some values past the end leaves each value in its partition.
  if (!current.is_sorted) sort_with_network(&values_[current.ranks.begin], current.ranks.size());
  partitions_.push_back({.ranks = current.ranks, .is_sorted = true});
  sorted_ = current.ranks;
}

// The pivot is the sample's estimate of `rank`, shifted toward the middle, so that `rank` is likely
// to lie in the smaller partition.
double LazySortedValues::choose_pivot(Frame ranks, std::size_t rank) {
  const std::size_t sample_size = ranks.size() < 128 ? 4 : ranks.size() < 1024 ? 8 : 32;
  std::array<double, kMaxNetworkSize> sample;
  for (std::size_t i = 0; i < sample_size; ++i) {
    sample[i] = values_[ranks.begin + random_.generate_below(ranks.size())];
  }
  sort_with_network(sample.data(), sample_size);
  const auto estimate =
      static_cast<std::size_t>(std::uint64_t{rank - ranks.begin} * sample_size / ranks.size());
  const std::size_t margin = 1 + sample_size / 16;
  return sample[2 * estimate < sample_size ? estimate + margin : estimate - margin];
}

}  // namespace hopper
