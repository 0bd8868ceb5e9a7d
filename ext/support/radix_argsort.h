#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Bits that order as the numbers do.
inline std::uint64_t to_ordered_bits(std::int64_t n) {
  return static_cast<std::uint64_t>(n) ^ (std::uint64_t{1} << 63);
}

inline std::uint64_t to_ordered_bits(double x) {
  const auto bits = std::bit_cast<std::int64_t>(x);
  return to_ordered_bits(bits ^
                         static_cast<std::int64_t>(static_cast<std::uint64_t>(bits >> 63) >> 1));
}

/// Sorts up to 2^32 positions by their keys, keeping equal keys in order. O(n): a radix sort on
/// just enough leading bits to tell most keys apart, repeated on the runs that it leaves.
///
///   order.sort(std::array{7.0, 2.0, 5.0}, interrupt);  // order[0], order[1], order[2]: 1, 2, 0
class RadixArgsort {
 public:
  /// `Key` is `double` (never NaN) or `std::int64_t`.
  template <class Key>
  void sort(std::span<const Key> keys, InterruptChecker& interrupt) {
    reset(keys.size(), interrupt);
    sort_range(keys, 0, keys.size(), interrupt);
  }

  /// Starts from the order 0, 1, 2, ...
  void reset(std::size_t count, InterruptChecker& interrupt);

  /// Sorts the positions now at the ranks [begin, end).
  template <class Key>
  void sort_range(std::span<const Key> keys, std::size_t begin, std::size_t end,
                  InterruptChecker& interrupt);

  /// Ends the sorting, and halves the memory.
  void free_scratch_memory() { spare_ = Buffer<std::uint64_t>(); }

  /// The position of the key with this rank.
  std::uint32_t operator[](std::size_t rank) const {
    return static_cast<std::uint32_t>(items_[rank]);
  }

 private:
  void radix_sort(std::size_t begin, std::size_t end, int bits, InterruptChecker& interrupt);

  // A position in the low half, and in the high half the bits being sorted on.
  Buffer<std::uint64_t> items_;
  Buffer<std::uint64_t> spare_;
  Buffer<std::uint32_t> counts_;
};

}  // namespace hopper
