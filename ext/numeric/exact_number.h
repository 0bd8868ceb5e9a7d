// Arbitrary-precision binary arithmetic, for statistics whose formulas cancel almost completely.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "numeric/limbs.h"
#include "support/bytes.h"

namespace hopper {

/// A signed integer of any length, times a power of 2^64. No operation rounds, and none allocates
/// for the lengths that usual data needs.
class ExactNumber {
 public:
  ExactNumber() = default;
  explicit ExactNumber(std::uint64_t integer) : limbs_(integer != 0 ? 1 : 0, integer) {}

  /// significand * 2^exponent.
  static ExactNumber from_scaled_integer(std::uint64_t significand, int exponent);

  /// The magnitude `limbs` * 2^(64 * first_limb_index).
  static ExactNumber from_limbs(std::span<const std::uint64_t> limbs, int first_limb_index);

  /// The sum of `digits[i] * 2^(64 * (first_limb_index + i))`, each in two's complement.
  static ExactNumber from_signed_digits(std::span<const Limbs<2>> digits, int first_limb_index);

  [[nodiscard]] bool is_zero() const { return limbs_.empty(); }
  [[nodiscard]] bool is_negative() const { return is_negative_; }
  [[nodiscard]] bool is_positive() const { return !is_zero() && !is_negative_; }

  /// The magnitude, least significant limb first. The last limb is not zero.
  [[nodiscard]] std::span<const std::uint64_t> get_limbs() const {
    return {limbs_.data(), limbs_.size()};
  }
  /// The first limb has the weight 2^(64 * this).
  [[nodiscard]] int get_first_limb_index() const { return first_limb_index_; }

  ExactNumber operator*(const ExactNumber& other) const;
  ExactNumber operator*(std::uint64_t factor) const;
  ExactNumber operator+(const ExactNumber& other) const { return add(other, other.is_negative_); }
  ExactNumber operator-(const ExactNumber& other) const { return add(other, !other.is_negative_); }

  /// Appends the magnitude's little-endian bytes, without the zeros at either end: their count as
  /// a signed varint with the number's sign, then, unless that is 0, the first byte's power of 256
  /// as a signed varint, and the bytes. Part of the stream format.
  void serialize(std::string& bytes) const;
  static ExactNumber deserialize(ByteReader& reader);

 private:
  [[nodiscard]] ExactNumber add(const ExactNumber& other, bool is_other_negative) const;
  [[nodiscard]] int get_end_limb_index() const {
    return first_limb_index_ + static_cast<int>(limbs_.size());
  }
  void negate_twos_complement();
  void remove_leading_zeros();

  boost::container::small_vector<std::uint64_t, 16> limbs_;
  int first_limb_index_ = 0;
  bool is_negative_ = false;
};

}  // namespace hopper
