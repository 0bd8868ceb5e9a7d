#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "support/bytes.h"
#include "time/raw_time.h"
#include "time/ticks.h"

namespace hopper {

/// Encodes or decodes the times of one key as second differences of their 64 bits. That is one
/// byte for regular events, whatever their unit.
class TimeCodec {
 public:
  /// Includes the bytes that `encode` may overwrite past its end.
  static constexpr std::size_t kMaxEncodedSize = 11;

  [[gnu::always_inline]] char* encode(char* out, RawTime time) {
    if (time.kind != kind_ || is_integer_as_real_) out = encode_kind(out, time);
    const std::uint64_t delta = static_cast<std::uint64_t>(time.bits) - last_bits_;
    auto change = static_cast<std::int64_t>(delta - last_delta_);
    last_bits_ += delta;
    last_delta_ = delta;
    if (encode_zigzag<std::uint64_t>(change) < kWide) {
      return put_fixed(out, static_cast<std::uint8_t>(encode_zigzag<std::uint64_t>(change)));
    }
    const bool is_in_millions = change % kMillion == 0;
    if (is_in_millions) change /= kMillion;
    const int byte_count = (std::bit_width(encode_zigzag<std::uint64_t>(change)) + 7) / 8;
    *out++ = static_cast<char>((is_in_millions ? kWideMillions : kWide) + byte_count - 1);
    put_fixed(out, encode_zigzag<std::uint64_t>(change));
    return out + byte_count;
  }

  [[gnu::always_inline]] RawTime decode(ByteReader& in) {
    auto code = in.fixed<std::uint8_t>();
    if (code >= kNewKind) code = decode_kind(code, in);
    auto change = decode_zigzag<std::uint64_t>(code);
    if (code >= kWide) {
      change = decode_zigzag(read_wide_change(in, code % 8U + 1));
      if (code >= kWideMillions) change *= kMillion;
    }
    last_delta_ += change;
    last_bits_ += last_delta_;
    if (!is_integer_as_real_) return {kind_, static_cast<std::int64_t>(last_bits_)};
    return {RawTime::Kind::kInteger,
            to_exact_integer(std::bit_cast<double>(last_bits_)).value_or(0)};
  }

 private:
  // A first byte below kWide is the change itself. The next two ranges give its length in bytes.
  static constexpr std::uint8_t kWide = 0xE0;
  static constexpr std::uint8_t kWideMillions = 0xE8;
  // Prefixes: a RawTime::Kind follows, or `is_integer_as_real_` flips.
  static constexpr std::uint8_t kNewKind = 0xF0;
  static constexpr std::uint8_t kToggleInteger = 0xF1;

  // A NUMERIC column holds 2.0 as an INTEGER between 1.5 and 2.5. As a REAL it keeps the deltas
  // regular.
  char* encode_kind(char* out, RawTime& time) {
    const bool as_real = kind_ == RawTime::Kind::kReal && time.kind == RawTime::Kind::kInteger &&
                         to_exact_integer(static_cast<double>(time.bits)) == time.bits;
    if (as_real) time = RawTime::from_real(static_cast<double>(time.bits));
    if (time.kind != kind_) {
      out = put_fixed(put_fixed(out, kNewKind), time.kind);
    } else if (as_real != is_integer_as_real_) {
      out = put_fixed(out, kToggleInteger);
    }
    kind_ = time.kind;
    is_integer_as_real_ = as_real;
    return out;
  }

  /// Returns the code that follows the prefix.
  std::uint8_t decode_kind(std::uint8_t prefix, ByteReader& in) {
    is_integer_as_real_ = prefix == kToggleInteger && !is_integer_as_real_;
    if (prefix == kNewKind) {
      const auto kind = in.fixed<std::uint8_t>();
      in.require(RawTime::is_valid_kind(kind));
      kind_ = static_cast<RawTime::Kind>(kind);
    }
    const auto code = in.fixed<std::uint8_t>();
    in.require(prefix <= kToggleInteger && code < kNewKind);
    return code;
  }

  static std::uint64_t read_wide_change(ByteReader& in, std::size_t byte_count) {
    const bool has_full_word = in.get_remaining_size() >= sizeof(std::uint64_t);
    const char* bytes = in.bytes(byte_count).data();
    if (has_full_word) return load<std::uint64_t>(bytes) & UINT64_MAX >> (64 - 8 * byte_count);
    std::uint64_t change = 0;
    std::memcpy(&change, bytes, byte_count);
    return change;
  }

  std::uint64_t last_bits_ = 0;
  std::uint64_t last_delta_ = 0;
  RawTime::Kind kind_ = RawTime::Kind::kInteger;
  bool is_integer_as_real_ = false;
};

}  // namespace hopper
