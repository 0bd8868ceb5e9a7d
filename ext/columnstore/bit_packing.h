// Integers as multiples of a stride above a base, each in the same number of bits.
//
//   base (signed varint), stride (varint), width (1 byte: 0 to 56, or 64),
//   and unless the width is 0: the multiples, lowest bit first, then 7 bytes of padding
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/byte_writer.h"

namespace hopper {

void append_packed_integers(std::string& bytes, std::span<const std::int64_t> values);

/// A view of packed integers, with random access.
class PackedIntegers {
 public:
  PackedIntegers() = default;
  PackedIntegers(ByteReader& in, std::size_t count);

  [[nodiscard]] bool is_constant() const { return width_ == 0; }

  [[gnu::always_inline]] std::int64_t operator[](std::size_t index) const {
    const std::size_t bit = index * width_;
    const std::uint64_t multiple = load<std::uint64_t>(data_ + bit / 8) >> bit % 8 & mask_;
    return static_cast<std::int64_t>(base_ + stride_ * multiple);
  }

  /// Limits on all values, or the limits of the type if the arithmetic could wrap.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> get_limits() const;

 private:
  const char* data_ = "\0\0\0\0\0\0\0";
  std::uint64_t base_ = 0;
  std::uint64_t stride_ = 0;
  std::uint64_t mask_ = 0;
  std::size_t width_ = 0;
};

}  // namespace hopper
