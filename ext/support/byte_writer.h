// The `put` functions of bytes.h, for a string that grows.
#pragma once

#include <array>
#include <string>

#include "support/bytes.h"

namespace hopper {

template <class T>
void append_fixed(std::string& bytes, T value) {
  std::array<char, sizeof value> buffer{};
  bytes.append(buffer.data(), put_fixed(buffer.data(), value));
}

inline void append_varint(std::string& bytes, UInt128 value) {
  std::array<char, kMaxVarintSize> buffer{};
  bytes.append(buffer.data(), put_varint(buffer.data(), value));
}

inline void append_signed_varint(std::string& bytes, Int128 value) {
  append_varint(bytes, encode_zigzag<UInt128>(value));
}

}  // namespace hopper
