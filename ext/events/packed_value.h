#pragma once

#include <bit>
#include <cstdint>

namespace hopper {

/// A SQL value of any type in the 64 bits of a `double` (NaN boxing), so that one column type
/// serves every input and result. A REAL is itself, and NULL is the default NaN. A column of
/// numbers is therefore also a valid column of packed values.
///
/// Text, blobs and INTEGERs beyond 48 bits are codes in a `ValueDictionary`. Two values from one
/// dictionary have the same type and content exactly if they have the same `bits()`.
class PackedValue {
 public:
  /// The top 16 bits of a value that is not a REAL.
  enum class Tag : std::uint16_t {
    kNull = 0x7FF8,
    kEmptyText,
    kInteger,
    kDictionaryCode,
    kUnindexedCode,  ///< Only in a copied column. Equal values may have different ones.
    kResultBlob,     ///< Only in results: an index into the batch's own blobs.
  };

  constexpr PackedValue() : PackedValue(Tag::kNull, 0) {}
  constexpr explicit PackedValue(double cell) : bits_(std::bit_cast<std::uint64_t>(cell)) {}
  constexpr PackedValue(Tag tag, std::uint64_t payload)
      : bits_(std::uint64_t{static_cast<std::uint16_t>(tag)} << kPayloadBits |
              (payload & kPayloadMask)) {}

  static constexpr bool fits_payload(std::int64_t n) {
    return n >= -(std::int64_t{1} << (kPayloadBits - 1)) && n < std::int64_t{1}
                                                                    << (kPayloadBits - 1);
  }

  /// `fits_payload(n)` holds.
  static constexpr PackedValue from_integer(std::int64_t n) {
    return {Tag::kInteger, static_cast<std::uint64_t>(n)};
  }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  /// The form in which columns hold it.
  [[nodiscard]] constexpr double to_cell() const { return std::bit_cast<double>(bits_); }

  [[nodiscard]] constexpr bool has_tag(Tag tag) const {
    return bits_ >> kPayloadBits == static_cast<std::uint16_t>(tag);
  }
  [[nodiscard]] constexpr bool is_real() const { return bits_ << 1 <= std::uint64_t{0x7FF} << 53; }

  /// NULL (a default NaN of either sign) or empty text, which measures of any type skip.
  [[nodiscard]] constexpr bool is_missing() const {
    return (bits_ >> kPayloadBits & 0x7FFE) == static_cast<std::uint16_t>(Tag::kNull);
  }

  [[nodiscard]] constexpr std::uint64_t get_payload() const { return bits_ & kPayloadMask; }
  [[nodiscard]] constexpr std::int64_t as_integer() const {
    return static_cast<std::int64_t>(bits_ << (64 - kPayloadBits)) >> (64 - kPayloadBits);
  }

  constexpr bool operator==(const PackedValue&) const = default;

 private:
  static constexpr int kPayloadBits = 48;
  static constexpr std::uint64_t kPayloadMask = (std::uint64_t{1} << kPayloadBits) - 1;

  std::uint64_t bits_;
};

constexpr double kNullCell = PackedValue().to_cell();

}  // namespace hopper
