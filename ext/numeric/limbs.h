// Arithmetic on unsigned integers of 64-bit limbs, the lowest first.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "support/int128.h"

namespace hopper {

/// Whether a value enters a frame or leaves it.
enum class Change { kAdd, kRemove };

template <std::size_t kSize>
using Limbs = std::array<std::uint64_t, kSize>;

inline Limbs<2> split_into_limbs(UInt128 n) {
  return {static_cast<std::uint64_t>(n), static_cast<std::uint64_t>(n >> 64)};
}

inline UInt128 join_limbs(std::uint64_t low, std::uint64_t high) {
  return UInt128{high} << 64 | low;
}

/// The high limb of (high, low) << shift, where `shift` is from 0 to 63.
inline std::uint64_t shift_limbs_left(std::uint64_t low, std::uint64_t high, unsigned shift) {
  return high << shift | low >> 1 >> (63 - shift);
}

/// Adds `term` to `target`, or subtracts it, and returns the carry or borrow.
template <Change kChange, std::size_t kSize>
[[gnu::always_inline]] inline bool apply_limbs(std::uint64_t* target, const Limbs<kSize>& term) {
  unsigned long long carry = 0;  // NOLINT(google-runtime-int): the type of the built-ins.
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kSize; ++i) {
    target[i] = kChange == Change::kAdd ? __builtin_addcll(target[i], term[i], carry, &carry)
                                        : __builtin_subcll(target[i], term[i], carry, &carry);
  }
  return carry != 0;
}

/// Negates `limbs` in two's complement if `sign_mask` is all ones; otherwise that is zero.
template <std::size_t kSize>
[[gnu::always_inline]] inline Limbs<kSize> apply_sign(Limbs<kSize> limbs, std::uint64_t sign_mask) {
  Limbs<kSize> minus_one;
  minus_one.fill(sign_mask);
  for (std::uint64_t& limb : limbs) limb ^= sign_mask;
  apply_limbs<Change::kRemove>(limbs.data(), minus_one);
  return limbs;
}

/// All ones if the top bit is set, and otherwise zero.
inline std::uint64_t get_sign_mask(std::uint64_t limb) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(limb) >> 63);
}

/// Adds `factor` times the `size` limbs of `a` to those of `out`, and returns the carry.
[[gnu::always_inline]] inline std::uint64_t multiply_add(const std::uint64_t* a, std::size_t size,
                                                         std::uint64_t factor, std::uint64_t* out) {
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < size; ++i) {
    Limbs<2> sum = split_into_limbs(UInt128{a[i]} * factor);
    apply_limbs<Change::kAdd, 2>(sum.data(), {out[i], 0});
    apply_limbs<Change::kAdd, 2>(sum.data(), {carry, 0});
    out[i] = sum[0];
    carry = sum[1];
  }
  return carry;
}

/// The low `kResultSize` limbs of the square.
template <std::size_t kResultSize, std::size_t kSize>
[[gnu::always_inline]] inline Limbs<kResultSize> square_limbs(const Limbs<kSize>& n) {
  Limbs<2 * kSize> square{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kSize; ++i) {
    square[i + kSize] = multiply_add(n.data(), kSize, n[i], &square[i]);
  }
  Limbs<kResultSize> result;
  std::copy_n(square.begin(), kResultSize, result.begin());
  return result;
}

/// The same, in fewer instructions, for an integer below 2^95.
[[gnu::always_inline]] inline Limbs<4> square_95_bits(const Limbs<2>& n) {
  const Limbs<2> bottom = split_into_limbs(UInt128{n[0]} * n[0]);
  const Limbs<2> middle = split_into_limbs(UInt128{n[0]} * (n[1] << 1) + bottom[1]);
  return {bottom[0], middle[0], middle[1] + n[1] * n[1], 0};
}

}  // namespace hopper
