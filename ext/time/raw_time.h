#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/value.h"

namespace hopper {

/// A time as it was written. Which instant it is depends on options such as `unit=` and
/// `input_timezone=`; an `Axis` applies them.
struct RawTime {
  enum class Kind : std::uint8_t {
    kInteger = 0,
    kReal = 1,     ///< `bits` are those of the REAL.
    kSerial = 2,   ///< The same, from text that looks like a spreadsheet's day number.
    kDate = 3,     ///< Text with no clock time. This kind and those after it count microseconds.
    kClock = 4,    ///< Text with a clock time but no offset.
    kInstant = 5,  ///< Text with an offset.
    /// Text with a clock time and a zone abbreviation such as CEST. Each abbreviation has its own
    /// kind from this one on. The values 6 and 7 are free for encodings.
    kFirstAbbreviation = 8,
  };

  Kind kind = Kind::kInteger;
  std::int64_t bits = 0;

  static RawTime from_real(double x) { return {Kind::kReal, std::bit_cast<std::int64_t>(x)}; }

  /// Whether a stored byte is a `Kind`.
  static bool is_valid_kind(std::uint8_t byte);

  /// The kind for a zone abbreviation of the IANA database, in any letter case.
  static std::optional<Kind> find_abbreviation_kind(std::string_view abbreviation);

  [[nodiscard]] bool is_text() const { return kind >= Kind::kDate; }
  [[nodiscard]] bool has_abbreviation() const { return kind >= Kind::kFirstAbbreviation; }

  /// Requires `has_abbreviation()`.
  [[nodiscard]] std::string_view get_abbreviation() const;

  /// Requires `!is_text()`.
  [[nodiscard]] Value get_number() const {
    return kind == Kind::kInteger ? Value::integer(bits) : Value::real(std::bit_cast<double>(bits));
  }
};

/// The time as a message shows it.
std::string describe(RawTime time);

/// The error for a time that is text where those before it were numbers, or the reverse.
[[noreturn]] void fail_mixed_times(RawTime time);

/// The machine's clock.
RawTime get_current_time();

}  // namespace hopper
