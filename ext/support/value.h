#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hopper {

/// A SQL value. Text and blobs are views: whoever made the value keeps their bytes alive.
///
/// It has two words, so that calls pass it in registers.
class Value {
 public:
  enum class Type : std::uint8_t { kNull, kInteger, kReal, kText, kBlob };

  Value() = default;
  static Value integer(std::int64_t n) { return {Type::kInteger, n, 0}; }
  static Value text(std::string_view bytes) { return with_bytes(Type::kText, bytes); }
  static Value blob(std::string_view bytes) { return with_bytes(Type::kBlob, bytes); }

  /// NaN stands for NULL, here as in SQLite.
  static Value real(double x) {
    return std::isnan(x) ? Value() : Value(Type::kReal, std::bit_cast<std::int64_t>(x), 0);
  }

  static Value with_bytes(Type type, std::string_view bytes) {
    return {type, std::bit_cast<std::intptr_t>(bytes.empty() ? "" : bytes.data()), bytes.size()};
  }

  [[nodiscard]] Type type() const { return static_cast<Type>(size_and_type_); }
  [[nodiscard]] bool is_null() const { return type() == Type::kNull; }
  [[nodiscard]] bool is_integer() const { return type() == Type::kInteger; }
  [[nodiscard]] bool is_real() const { return type() == Type::kReal; }
  [[nodiscard]] bool is_text() const { return type() == Type::kText; }
  [[nodiscard]] bool is_number() const { return is_integer() || is_real(); }
  [[nodiscard]] bool has_bytes() const { return type() >= Type::kText; }

  [[nodiscard]] std::int64_t as_integer() const { return word_; }
  [[nodiscard]] double as_real() const { return std::bit_cast<double>(word_); }
  [[nodiscard]] std::string_view bytes() const {
    return {std::bit_cast<const char*>(static_cast<std::intptr_t>(word_)),
            static_cast<std::size_t>(size_and_type_ >> 8)};
  }

  /// A number as the nearest REAL, and NULL as NaN.
  [[nodiscard]] double nearest_real() const {
    if (is_real()) return as_real();
    return is_integer() ? static_cast<double>(word_) : std::nan("");
  }

  /// The same type and the same bits, unlike SQL's `=`.
  bool operator==(const Value& other) const {
    return size_and_type_ == other.size_and_type_ &&
           (has_bytes() ? bytes() == other.bytes() : word_ == other.word_);
  }

 private:
  Value(Type type, std::int64_t word, std::uint64_t size)
      : word_(word), size_and_type_(size << 8 | std::to_underlying(type)) {}

  std::int64_t word_ = 0;  // A number's bits, or the address of the bytes.
  std::uint64_t size_and_type_ = 0;
};

/// A value that keeps its own bytes.
class OwnedValue {
 public:
  OwnedValue() = default;
  explicit OwnedValue(Value value) { assign(value); }

  void assign(Value value) {
    if (value.has_bytes()) bytes_.assign(value.bytes());
    value_ = value;
  }

  [[nodiscard]] Value view() const {
    return value_.has_bytes() ? Value::with_bytes(value_.type(), bytes_) : value_;
  }

 private:
  Value value_;
  std::string bytes_;
};

/// Whether an INTEGER equals `x`.
[[gnu::always_inline]] inline bool is_exact_integer(double x) {
  return x >= -0x1p63 && x < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(x)) == x;
}

inline std::optional<std::int64_t> to_exact_integer(double x) {
  if (!is_exact_integer(x)) return std::nullopt;
  return static_cast<std::int64_t>(x);
}

/// The shortest text that reads back as `x`, with at least one decimal.
std::string format_real(double x);

/// The value as a message shows it.
std::string describe(Value value);

}  // namespace hopper
