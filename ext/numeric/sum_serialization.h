// The stored form of exact sums, which is part of the stream format. It depends only on the sum's
// value, and not on the order of its additions and merges.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "numeric/exact_sum.h"
#include "support/byte_writer.h"
#include "support/bytes.h"

namespace hopper {

/// A varint. A count is below 2^47, so that it fits a `PackedValue` and a sum of counts cannot
/// overflow.
inline std::uint64_t deserialize_count(ByteReader& reader) {
  const UInt128 count = reader.varint();
  reader.require(count >> 47 == 0);
  return static_cast<std::uint64_t>(count);
}

/// The little-endian bytes without the zeros at either end: their count as a varint, then, unless
/// that is 0, the offset of the first as a varint, and the bytes.
template <std::size_t kLimbs>
void serialize_sum(std::string& bytes, const WideInteger<kLimbs>& sum) {
  const std::string_view digits(reinterpret_cast<const char*>(sum.get_limbs()), 8 * sum.end());
  const std::size_t first = digits.find_first_not_of('\0', 8 * sum.begin());
  if (first == std::string_view::npos) return append_varint(bytes, 0);
  const std::size_t byte_count = digits.find_last_not_of('\0') + 1 - first;
  append_varint(bytes, byte_count);
  append_varint(bytes, first);
  bytes.append(digits.substr(first, byte_count));
}

/// The top four limbs must be zero: additions and results access limbs above the highest in use.
template <std::size_t kLimbs>
void deserialize_sum(ByteReader& reader, WideInteger<kLimbs>& sum) {
  sum.clear();
  const std::uint64_t byte_count = deserialize_count(reader);
  if (byte_count == 0) return;
  const std::uint64_t offset = deserialize_count(reader);
  reader.require(offset + byte_count <= 8 * (kLimbs - 4));
  sum.assign_bytes(static_cast<std::size_t>(offset), reader.bytes(byte_count));
}

template <std::size_t kLimbs>
void serialize_sum(std::string& bytes, const SignedSum<kLimbs>& sum) {
  for (const WideInteger<kLimbs>& part : sum.by_sign) serialize_sum(bytes, part);
}

template <std::size_t kLimbs>
void deserialize_sum(ByteReader& reader, SignedSum<kLimbs>& sum) {
  for (WideInteger<kLimbs>& part : sum.by_sign) deserialize_sum(reader, part);
}

}  // namespace hopper
