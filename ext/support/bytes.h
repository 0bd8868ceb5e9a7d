// The pieces of hopper's binary formats. Fixed-width numbers are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/int128.h"
#include "support/value.h"

namespace hopper {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Each `put` writes at `out`, which has the capacity, and returns the end of what it wrote.

template <class T>
char* put_fixed(char* out, T value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

constexpr std::size_t kMaxVarintSize = 19;

/// Seven bits a byte, lowest first; the high bit says that more follow.
inline char* put_varint(char* out, UInt128 value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
template <class Unsigned, class Signed>
constexpr Unsigned encode_zigzag(Signed value) {
  return static_cast<Unsigned>(value) << 1 ^ static_cast<Unsigned>(value >> (8 * sizeof value - 1));
}

/// The inverse, in two's complement.
template <class Unsigned>
constexpr Unsigned decode_zigzag(Unsigned code) {
  return code >> 1 ^ -(code & 1);
}

inline char* put_signed_varint(char* out, Int128 value) {
  return put_varint(out, encode_zigzag<UInt128>(value));
}

/// The bytes that `put_value` takes.
inline std::size_t get_encoded_size(Value value) {
  const auto varint_size = [](std::uint64_t n) -> std::size_t {
    return (std::bit_width(n | 1) + 6) / 7;
  };
  if (value.has_bytes()) return 1 + varint_size(value.bytes().size()) + value.bytes().size();
  if (value.is_integer()) {
    return 1 + varint_size(encode_zigzag<std::uint64_t>(value.as_integer()));
  }
  return value.is_real() ? 1 + sizeof(double) : 1;
}

/// The type's byte, then a signed varint, a REAL's eight bytes, or a length and as many bytes.
inline char* put_value(char* out, Value value) {
  out = put_fixed(out, value.type());
  if (value.is_integer()) return put_signed_varint(out, value.as_integer());
  if (value.is_real()) return put_fixed(out, value.as_real());
  if (value.is_null()) return out;
  const std::string_view bytes = value.bytes();
  out = put_varint(out, bytes.size());
  std::memcpy(out, bytes.data(), bytes.size());
  return out + bytes.size();
}

inline void append_value(std::string& bytes, Value value) {
  const std::size_t size = get_encoded_size(value);
  bytes.resize(bytes.size() + size);
  put_value(bytes.data() + bytes.size() - size, value);
}

/// Reads what the `put` functions wrote, trusting none of it.
class ByteReader {
 public:
  ByteReader() = default;

  /// `corruption_message` is the message of the error for bytes that cannot be read.
  ByteReader(std::string_view bytes, const char* corruption_message)
      : next_(bytes.data()),
        end_(bytes.data() + bytes.size()),
        corruption_message_(corruption_message) {}

  [[nodiscard]] bool done() const { return next_ == end_; }
  [[nodiscard]] std::size_t get_remaining_size() const {
    return static_cast<std::size_t>(end_ - next_);
  }

  void require(bool condition) const {
    if (!condition) fail("{}", std::string_view(corruption_message_));
  }

  std::string_view bytes(UInt128 count) {
    require(count <= get_remaining_size());
    const std::string_view taken(next_, static_cast<std::size_t>(count));
    next_ += taken.size();
    return taken;
  }

  template <class T>
  T fixed() {
    return load<T>(bytes(sizeof(T)).data());
  }

  UInt128 varint() {
    // Nine bytes fit one register, and few numbers need more.
    std::uint64_t low = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
      const auto byte = fixed<std::uint8_t>();
      low |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return low;
    }
    UInt128 value = low;
    for (unsigned shift = 63;; shift += 7) {
      require(shift < 128);
      const auto byte = fixed<std::uint8_t>();
      value |= UInt128{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

  Int128 signed_varint() { return static_cast<Int128>(decode_zigzag(varint())); }

  Value value() {
    const auto type = fixed<Value::Type>();
    if (type == Value::Type::kInteger) {
      return Value::integer(static_cast<std::int64_t>(signed_varint()));
    }
    if (type == Value::Type::kReal) return Value::real(fixed<double>());
    if (type == Value::Type::kNull) return {};
    require(type <= Value::Type::kBlob);
    return Value::with_bytes(type, bytes(varint()));
  }

 private:
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  const char* corruption_message_ = "";
};

}  // namespace hopper
