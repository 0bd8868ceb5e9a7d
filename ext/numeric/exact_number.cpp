#include "numeric/exact_number.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "support/byte_writer.h"

namespace hopper {
namespace {

constexpr boost::container::default_init_t kUninitialized;

/// Sums of fourth powers of REALs lie between 256^-540 and 256^520.
constexpr int kMaxByteExponent = 576;

/// Writes the `source.size() + 1` limbs of `source * factor` to `product`.
[[gnu::always_inline]] inline void multiply_limbs(std::span<const std::uint64_t> source,
                                                  std::uint64_t factor, std::uint64_t* product) {
  std::uint64_t carry = 0;
  for (const std::uint64_t limb : source) {
    const UInt128 partial = UInt128{limb} * factor + carry;
    *product++ = static_cast<std::uint64_t>(partial);
    carry = static_cast<std::uint64_t>(partial >> 64);
  }
  *product = carry;
}

}  // namespace

inline void ExactNumber::remove_leading_zeros() {
  while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
  is_negative_ = is_negative_ && !limbs_.empty();
}

inline void ExactNumber::negate_twos_complement() {
  std::uint64_t carry = 1;
  for (std::uint64_t& limb : limbs_) {
    limb = ~limb + carry;
    carry &= limb == 0 ? 1 : 0;
  }
  is_negative_ = !is_negative_;
}

ExactNumber ExactNumber::from_scaled_integer(std::uint64_t significand, int exponent) {
  return from_limbs(split_into_limbs(UInt128{significand} << (exponent & 63)), exponent >> 6);
}

ExactNumber ExactNumber::from_limbs(std::span<const std::uint64_t> limbs, int first_limb_index) {
  ExactNumber number;
  number.first_limb_index_ = first_limb_index;
  number.limbs_.assign(limbs.begin(), limbs.end());
  number.remove_leading_zeros();
  return number;
}

ExactNumber ExactNumber::from_signed_digits(std::span<const Limbs<2>> digits,
                                            int first_limb_index) {
  ExactNumber number;
  number.first_limb_index_ = first_limb_index;
  number.limbs_.resize(digits.size() + 1, kUninitialized);
  std::uint64_t* limb = number.limbs_.data();
  Limbs<2> carry{};
  for (const Limbs<2>& digit : digits) {
    apply_limbs<Change::kAdd>(carry.data(), digit);
    *limb++ = carry[0];
    carry = {carry[1], get_sign_mask(carry[1])};
  }
  *limb = carry[0];
  if (carry[1] != 0) number.negate_twos_complement();
  number.remove_leading_zeros();
  return number;
}

ExactNumber ExactNumber::operator*(std::uint64_t factor) const {
  ExactNumber product;
  product.first_limb_index_ = first_limb_index_;
  product.is_negative_ = is_negative_;
  product.limbs_.resize(limbs_.size() + 1, kUninitialized);
  multiply_limbs(get_limbs(), factor, product.limbs_.data());
  product.remove_leading_zeros();
  return product;
}

ExactNumber ExactNumber::operator*(const ExactNumber& other) const {
  ExactNumber product;
  if (is_zero() || other.is_zero()) return product;
  const std::span<const std::uint64_t> left = get_limbs();
  const std::span<const std::uint64_t> right = other.get_limbs();
  product.first_limb_index_ = first_limb_index_ + other.first_limb_index_;
  product.is_negative_ = is_negative_ != other.is_negative_;
  product.limbs_.resize(left.size() + right.size(), kUninitialized);
  std::uint64_t* limbs = product.limbs_.data();
  multiply_limbs(right, left[0], limbs);
  for (std::size_t i = 1; i < left.size(); ++i) {
    limbs[i + right.size()] = multiply_add(right.data(), right.size(), left[i], limbs + i);
  }
  product.remove_leading_zeros();
  return product;
}

ExactNumber ExactNumber::add(const ExactNumber& other, bool is_other_negative) const {
  ExactNumber sum;
  if (is_zero() || other.is_zero()) {
    sum = is_zero() ? other : *this;
    if (!other.is_zero()) sum.is_negative_ = is_other_negative;
    return sum;
  }
  const int begin = std::min(first_limb_index_, other.first_limb_index_);
  const int end = std::max(get_end_limb_index(), other.get_end_limb_index()) + 1;
  sum.first_limb_index_ = begin;
  sum.is_negative_ = is_negative_;
  sum.limbs_.resize(static_cast<std::size_t>(end - begin), kUninitialized);
  const auto get_limb = [](const ExactNumber& number, int index) {
    const auto offset = static_cast<unsigned>(index - number.first_limb_index_);
    return offset < number.limbs_.size() ? number.limbs_[offset] : 0;
  };
  // In two's complement, a subtraction adds the inverted limbs and 1.
  const std::uint64_t inversion_mask = is_negative_ != is_other_negative ? UINT64_MAX : 0;
  UInt128 carry = inversion_mask & 1;
  std::uint64_t* limb = sum.limbs_.data();
  for (int index = begin; index < end; ++index) {
    carry += UInt128{get_limb(*this, index)} + (get_limb(other, index) ^ inversion_mask);
    *limb++ = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  if (sum.limbs_.back() == UINT64_MAX) sum.negate_twos_complement();
  sum.remove_leading_zeros();
  return sum;
}

void ExactNumber::serialize(std::string& bytes) const {
  if (is_zero()) return append_signed_varint(bytes, 0);
  const std::string_view digits(reinterpret_cast<const char*>(limbs_.data()), 8 * limbs_.size());
  const std::size_t first = digits.find_first_not_of('\0');
  const std::string_view trimmed = digits.substr(first, digits.find_last_not_of('\0') + 1 - first);
  append_signed_varint(bytes, is_negative_ ? -std::ssize(trimmed) : std::ssize(trimmed));
  append_signed_varint(bytes, 8 * first_limb_index_ + static_cast<int>(first));
  bytes.append(trimmed);
}

ExactNumber ExactNumber::deserialize(ByteReader& reader) {
  ExactNumber number;
  const Int128 signed_length = reader.signed_varint();
  if (signed_length == 0) return number;
  const Int128 byte_exponent = reader.signed_varint();
  const auto length = static_cast<UInt128>(signed_length);
  const std::string_view digits = reader.bytes(signed_length < 0 ? -length : length);
  reader.require(byte_exponent >= -kMaxByteExponent &&
                 byte_exponent <= kMaxByteExponent - std::ssize(digits));
  const auto offset = static_cast<std::size_t>(byte_exponent & 7);
  number.first_limb_index_ = static_cast<int>(byte_exponent >> 3);
  number.is_negative_ = signed_length < 0;
  number.limbs_.resize((offset + digits.size() + 7) / 8);
  std::memcpy(reinterpret_cast<char*>(number.limbs_.data()) + offset, digits.data(), digits.size());
  number.remove_leading_zeros();
  return number;
}

}  // namespace hopper
