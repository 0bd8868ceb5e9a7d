#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

#include "events/key.h"
#include "support/bytes.h"
#include "support/value.h"

namespace hopper {

/// A key in three words, fast to hash and to compare. A number or up to 16 bytes lie inside it.
/// Of a longer key it has the hash, and the address of the bytes.
class PackedKey {
 public:
  PackedKey() = default;

  [[gnu::always_inline]] explicit PackedKey(Value key) {
    if (!key.has_bytes()) {
      if (key.is_real()) real_sign_ = std::signbit(key.as_real()) ? -1 : 1;
      key = canonicalize_key(key);
      words_[0] = static_cast<std::uint64_t>(key.as_integer());
    } else {
      // SQLite's values are shorter than 2^31 bytes.
      length_ = static_cast<std::uint32_t>(key.bytes().size());
      pack(key.bytes());
    }
    type_ = key.type();
  }

  /// Whether it refers to the bytes that it was made from.
  [[nodiscard]] bool is_long() const { return length_ > sizeof words_; }

  [[nodiscard]] std::size_t length() const { return length_; }

  /// Copies a long key's bytes to `destination`, and refers to them there.
  void move_bytes_to(char* destination) {
    std::memcpy(destination, bytes(), length_);
    refer_to(destination);
  }

  /// The value that it was made from. Its bytes may be this object's.
  [[nodiscard]] Value value() const {
    const auto word = static_cast<std::int64_t>(words_[0]);
    if (type_ == Value::Type::kInteger) {
      if (real_sign_ == 0) return Value::integer(word);
      return Value::real(std::copysign(static_cast<double>(word), real_sign_));
    }
    if (type_ == Value::Type::kReal) return Value::real(std::bit_cast<double>(word));
    return type_ == Value::Type::kNull ? Value() : Value::with_bytes(type_, {bytes(), length_});
  }

  [[nodiscard]] std::uint64_t hash() const {
    const std::uint64_t tail = (is_long() ? 0 : words_[1]) + length_;
    const UInt128 product = UInt128{words_[0] ^ 0x9E3779B97F4A7C15} * (tail ^ 0xD1B54A32D192ED03);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }

  /// As `compare_keys` has it.
  [[gnu::always_inline]] bool operator==(const PackedKey& other) const {
    if (words_[0] != other.words_[0] || length_ != other.length_ || type_ != other.type_) {
      return false;
    }
    return is_long() ? std::memcmp(bytes(), other.bytes(), length_) == 0
                     : words_[1] == other.words_[1];
  }

 private:
  void refer_to(const char* bytes) { std::memcpy(&words_[1], &bytes, sizeof bytes); }

  [[nodiscard]] const char* bytes() const {
    const char* inline_bytes = reinterpret_cast<const char*>(words_.data());
    return is_long() ? load<const char*>(inline_bytes + sizeof words_[0]) : inline_bytes;
  }

  // Loads that overlap in the middle cover any length, with no loop and no reading past the end.
  [[gnu::always_inline]] void pack(std::string_view bytes) {
    const std::size_t length = bytes.size();
    const auto load_shifted = [bytes]<class Word>(Word, std::size_t at) {
      return std::uint64_t{load<Word>(bytes.data() + at)} << 8 * at;
    };
    if (is_long()) {
      words_[0] = std::hash<std::string_view>()(bytes);
      refer_to(bytes.data());
    } else if (length > 8) {
      words_[0] = load<std::uint64_t>(bytes.data());
      words_[1] = load<std::uint64_t>(bytes.data() + length - 8) >> 8 * (16 - length);
    } else if (length >= 4) {
      words_[0] = load_shifted(std::uint32_t{}, 0) | load_shifted(std::uint32_t{}, length - 4);
    } else if (length > 0) {
      constexpr std::uint8_t kByte{};
      words_[0] = load_shifted(kByte, 0) | load_shifted(kByte, length / 2) |
                  load_shifted(kByte, length - 1);
    }
  }

  std::array<std::uint64_t, 2> words_{};
  std::uint32_t length_ = 0;
  Value::Type type_ = Value::Type::kNull;
  std::int8_t real_sign_ = 0;  // Restores a whole REAL, even -0.0, which is packed as an INTEGER.
};

}  // namespace hopper
