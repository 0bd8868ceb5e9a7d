#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace hopper {

/// A set of small integers as a bitmap, under bitmaps of which words are not empty. Every
/// operation is O(1) except for skipping gaps, which is O(log n) to the base 64.
class RankSet {
 public:
  /// Empties the set, to hold integers below `limit`.
  void reset(std::size_t limit) {
    std::size_t word_count = 1;  // Each level has an empty word before and after it.
    for (std::size_t& start : level_starts_) {
      start = word_count;
      limit = limit / 64 + 1;
      word_count += limit + 1;
    }
    words_.assign(word_count, 0);
  }

  void insert(std::size_t n) {
    std::uint64_t& word = words_[1 + n / 64];
    if (word == 0) [[unlikely]]
      toggle_summary(n / 64);
    word |= get_bit(n);
  }

  void erase(std::size_t n) {
    std::uint64_t& word = words_[1 + n / 64];
    word ^= get_bit(n);
    if (word == 0) [[unlikely]]
      toggle_summary(n / 64);
  }

  /// The smallest member that is at least `n`. There is one.
  [[nodiscard, gnu::always_inline]] std::size_t find_at_or_after(std::size_t n) const {
    const std::uint64_t after = get_bits_before(n + 64);
    return after != 0 ? n + count_trailing_zeros(after) : search_relative(n, 0);
  }

  /// The member that is `distance` members after `find_at_or_after(n)`, or before it if that is
  /// negative. There is one.
  [[nodiscard, gnu::always_inline]] std::size_t find_relative(std::size_t n,
                                                              std::ptrdiff_t distance) const {
    if (distance >= -1 && distance <= 1) {
      // Branchless: the direction in which a rolling quantile moves is unpredictable.
      const std::uint64_t backward_mask = distance < 0 ? UINT64_MAX : 0;
      std::uint64_t bits = get_bits_before(n + static_cast<std::size_t>(64 & ~backward_mask));
      bits &= bits - (distance > 0 ? 1 : 0);
      if (bits != 0) {
        const std::size_t after = n + count_trailing_zeros(bits);
        const std::size_t before = n - 1 - count_leading_zeros(bits);
        return after ^ ((after ^ before) & static_cast<std::size_t>(backward_mask));
      }
    }
    return search_relative(n, distance);
  }

 private:
  static std::uint64_t get_bit(std::size_t n) { return std::uint64_t{1} << n % 64; }

  static std::size_t count_trailing_zeros(std::uint64_t word) {
    return static_cast<std::size_t>(std::countr_zero(word));
  }

  static std::size_t count_leading_zeros(std::uint64_t word) {
    return static_cast<std::size_t>(std::countl_zero(word));
  }

  /// The bits of the integers [n - 64, n).
  [[nodiscard]] std::uint64_t get_bits_before(std::size_t n) const {
    return words_[n / 64] >> n % 64 | words_[n / 64 + 1] << 1 << (63 - n % 64);
  }

  [[nodiscard]] std::uint64_t get_word(std::size_t level, std::size_t index) const {
    return words_[level_starts_[level] + index];
  }

  [[nodiscard, gnu::noinline]] std::size_t search_relative(std::size_t n,
                                                           std::ptrdiff_t distance) const {
    if (distance >= 0) n = search_forward(n);
    for (; distance > 0; --distance) n = search_forward(n + 1);
    for (; distance < 0; ++distance) n = search_backward(n - 1);
    return n;
  }

  [[nodiscard]] std::size_t search_forward(std::size_t n) const {
    std::size_t level = 0;
    std::uint64_t word = words_[1 + n / 64] >> n % 64;
    while (word == 0) {
      n = n / 64 + 1;
      word = get_word(++level, n / 64) >> n % 64;
    }
    n += count_trailing_zeros(word);
    while (level > 0) n = n * 64 + count_trailing_zeros(get_word(--level, n));
    return n;
  }

  [[nodiscard]] std::size_t search_backward(std::size_t n) const {
    std::size_t level = 0;
    std::uint64_t word = words_[1 + n / 64] << (63 - n % 64);
    while (word == 0) {
      n = n / 64 - 1;
      word = get_word(++level, n / 64) << (63 - n % 64);
    }
    n -= count_leading_zeros(word);
    while (level > 0) n = n * 64 + 63 - count_leading_zeros(get_word(--level, n));
    return n;
  }

  [[gnu::noinline]] void toggle_summary(std::size_t n) {
    for (std::size_t level = 1; level < level_starts_.size(); ++level, n /= 64) {
      std::uint64_t& word = words_[level_starts_[level] + n / 64];
      word ^= get_bit(n);
      if ((word & ~get_bit(n)) != 0) return;
    }
  }

  std::vector<std::uint64_t> words_;
  std::array<std::size_t, 6> level_starts_{};  // Six levels cover 2^36.
};

}  // namespace hopper
