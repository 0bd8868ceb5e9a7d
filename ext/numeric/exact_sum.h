// Sums without rounding: a long fixed-point accumulator, after Kulisch, "Computer Arithmetic and
// Validity". Adding and removing are O(1).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "numeric/limbs.h"
#include "numeric/undefined.h"
#include "support/int128.h"

namespace hopper {

/// The exponent field of `x`: 0 for zero and subnormals, and 0x7FF for infinities and NaN.
inline int get_biased_exponent(double x) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52 & 0x7FF);
}

/// `exponent` is from -1022 to 1023.
inline double get_power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// Whether `n` and every integer of smaller magnitude are REALs.
inline bool fits_significand(std::int64_t n) {
  return n >= -(std::int64_t{1} << 53) && n <= std::int64_t{1} << 53;
}

/// A finite number, decomposed as magnitude * 2^(position - kUnitPosition).
struct Term {
  /// The bit position of 1, at which the smallest REAL is an integer.
  static constexpr int kUnitPosition = 1074;

  explicit Term(double x) {
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const auto exponent = static_cast<unsigned>(bits >> 52 & 0x7FF);
    const unsigned is_normal = exponent != 0 ? 1 : 0;
    magnitude = (bits & ((std::uint64_t{1} << 52) - 1)) | std::uint64_t{is_normal} << 52;
    // Zero may have any position; that of 1 does not widen a typical sum's range of limbs.
    position = magnitude == 0 ? kUnitPosition : exponent - is_normal;
    is_negative = bits >> 63 != 0;
  }

  explicit Term(std::int64_t n)
      : magnitude(n < 0 ? -static_cast<std::uint64_t>(n) : static_cast<std::uint64_t>(n)),
        position(kUnitPosition),
        is_negative(n < 0) {}

  std::uint64_t magnitude;
  unsigned position;
  bool is_negative;
};

/// An unsigned integer of `kLimbs` 64-bit limbs that tracks the range of nonzero ones.
template <std::size_t kLimbs>
class WideInteger {
 public:
  /// Adds or subtracts bits * 2^position.
  template <Change kChange>
  void apply(std::uint64_t bits, unsigned position) {
    const unsigned shift = position % 64;
    apply_at<kChange, 3>(position / 64, {bits << shift, shift_limbs_left(bits, 0, shift), 0});
  }

  template <Change kChange>
  void apply(UInt128 bits, unsigned position) {
    const unsigned shift = position % 64;
    const auto [low, high] = split_into_limbs(bits);
    apply_at<kChange, 4>(position / 64, {low << shift, shift_limbs_left(low, high, shift),
                                         shift_limbs_left(high, 0, shift), 0});
  }

  /// Adds `other`.
  void merge(const WideInteger& other) {
    for (std::size_t i = other.begin_; i < other.end_; ++i) {
      if (other.limbs_[i] != 0) apply_at<Change::kAdd, 1>(i, {other.limbs_[i]});
    }
  }

  /// Replaces the value with little-endian `bytes` * 256^offset, which fits.
  void assign_bytes(std::size_t offset, std::string_view bytes) {
    clear();
    std::memcpy(reinterpret_cast<char*>(limbs_.data()) + offset, bytes.data(), bytes.size());
    begin_ = static_cast<std::uint32_t>(offset / 8);
    end_ = static_cast<std::uint32_t>((offset + bytes.size() + 7) / 8);
  }

  /// The limbs outside [begin(), end()) are zero.
  [[nodiscard]] std::size_t begin() const { return begin_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] const std::uint64_t* get_limbs() const { return limbs_.data(); }

  /// Moves `begin` and `end` to the limbs that are not zero.
  void trim() {
    while (begin_ < end_ && limbs_[end_ - 1] == 0) --end_;
    while (begin_ < end_ && limbs_[begin_] == 0) ++begin_;
    if (begin_ >= end_) clear();
  }

  void clear() {
    for (std::size_t i = begin_; i < end_; ++i) limbs_[i] = 0;
    begin_ = kLimbs;
    end_ = 0;
  }

 private:
  // A last part of zero absorbs the usual carry, so that the branch on one is predictable.
  template <Change kChange, std::size_t kParts>
  [[gnu::always_inline]] void apply_at(std::size_t first, const Limbs<kParts>& parts) {
    std::size_t last = first + kParts;
    for (bool carry = apply_limbs<kChange>(&limbs_[first], parts); carry; ++last) {
      if (last == kLimbs) fail_unbalanced_frame();
      carry = apply_limbs<kChange, 1>(&limbs_[last], {1});
    }
    begin_ = std::min(begin_, static_cast<std::uint32_t>(first));
    end_ = std::max(end_, static_cast<std::uint32_t>(last));
  }

  std::array<std::uint64_t, kLimbs> limbs_{};
  std::uint32_t begin_ = kLimbs;
  std::uint32_t end_ = 0;
};

/// Limbs for 2^63 REALs, and for as many products of two, with padding for reads past the top.
constexpr std::size_t kSumLimbs = 38;
constexpr std::size_t kProductLimbs = 72;

/// Terms of each sign are summed separately, so that a sum near zero never borrows through every
/// limb.
template <std::size_t kLimbs>
struct SignedSum {
  std::array<WideInteger<kLimbs>, 2> by_sign;

  WideInteger<kLimbs>& get_positive() { return by_sign[0]; }
  WideInteger<kLimbs>& get_negative() { return by_sign[1]; }

  void clear() {
    get_positive().clear();
    get_negative().clear();
  }

  void trim() {
    get_positive().trim();
    get_negative().trim();
  }

  void merge(const SignedSum& other) {
    get_positive().merge(other.by_sign[0]);
    get_negative().merge(other.by_sign[1]);
  }
};

/// A sum of terms, in units of 2^-kUnitPosition.
struct TermSum : SignedSum<kSumLimbs> {
  static constexpr int kUnitPosition = Term::kUnitPosition;

  template <Change kChange>
  void apply(Term x) {
    by_sign[x.is_negative ? 1 : 0].apply<kChange>(x.magnitude, x.position);
  }
};

/// A sum of products of two terms, in units of 2^-kUnitPosition.
struct ProductSum : SignedSum<kProductLimbs> {
  static constexpr int kUnitPosition = 2 * Term::kUnitPosition;

  template <Change kChange>
  void apply(Term x, Term y) {
    by_sign[x.is_negative != y.is_negative ? 1 : 0].apply<kChange>(
        UInt128{x.magnitude} * y.magnitude, x.position + y.position);
  }
};

}  // namespace hopper
