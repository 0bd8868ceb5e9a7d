#include "numeric/sorting_network.h"

#include <array>
#include <cstdint>

namespace hopper {
namespace {

struct Network {
  std::array<std::array<std::uint8_t, 2>, 191> comparators{};
  std::size_t comparator_count = 0;

  /// Batcher's odd-even merge sort ("Sorting networks and their applications", 1968), less the
  /// comparators that reach past `size`. Depth-first order keeps the values in registers.
  constexpr explicit Network(std::size_t size) : size_(size) { add_sort(0, kMaxNetworkSize); }

 private:
  constexpr void add_sort(std::size_t first, std::size_t count) {
    if (count < 2 || first >= size_) return;
    add_sort(first, count / 2);
    add_sort(first + count / 2, count / 2);
    if (first + count / 2 < size_) add_merge(first, count, 1);
  }

  constexpr void add_merge(std::size_t first, std::size_t count, std::size_t stride) {
    if (2 * stride >= count) return add_comparator(first, first + stride);
    add_merge(first, count, 2 * stride);
    add_merge(first + stride, count, 2 * stride);
    for (std::size_t i = first + stride; i + stride < first + count; i += 2 * stride) {
      add_comparator(i, i + stride);
    }
  }

  constexpr void add_comparator(std::size_t low, std::size_t high) {
    if (high >= size_) return;
    comparators[comparator_count++] = {static_cast<std::uint8_t>(low),
                                       static_cast<std::uint8_t>(high)};
  }

  std::size_t size_;
};

template <std::size_t kSize>
void sort_fixed_size(double* values) {
  static constexpr Network kNetwork(kSize);
#pragma GCC unroll 191
  for (std::size_t i = 0; i < kNetwork.comparator_count; ++i) {
    double& low = values[kNetwork.comparators[i][0]];
    double& high = values[kNetwork.comparators[i][1]];
    const double a = low;
    const double b = high;
    // Two different comparisons: compilers turn a shared one into a branch.
    low = a < b ? a : b;
    high = b < a ? a : b;
  }
}

}  // namespace

void sort_with_network(double* values, std::size_t count) {
  static constexpr std::array kSorters{
      sort_fixed_size<4>,  sort_fixed_size<8>,  sort_fixed_size<16>, sort_fixed_size<16>,
      sort_fixed_size<24>, sort_fixed_size<24>, sort_fixed_size<32>, sort_fixed_size<32>};
  kSorters[(count - 1) / 4](values);
}

}  // namespace hopper
