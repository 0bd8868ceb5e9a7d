#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/int128.h"

namespace hopper {

/// A length of time as it was written. An `Axis` turns it into ticks.
struct Duration {
  enum class Kind : std::uint8_t {
    kNumber,   ///< Millionths of the time column's own unit.
    kElapsed,  ///< Femtoseconds, which are the ticks of nanosecond times.
    kMonths,
  };

  static constexpr std::int64_t kPerSecond = 1'000'000'000'000'000;

  Kind kind = Kind::kNumber;
  Int128 amount = 0;
  /// What it is and how it was given, for messages: `hop '1 hour'`.
  std::string label;
  bool in_whole_days = false;

  [[nodiscard]] bool has_unit() const { return kind != Kind::kNumber; }
  [[nodiscard]] bool is_months() const { return kind == Kind::kMonths; }

  /// Whether it was written as a whole number of days or weeks, which under `timezone=` are
  /// calendar days. True for `2d` and `1 week`; false for `48h`, `1.5 days` and `1d12h`.
  [[nodiscard]] bool is_calendar_days() const { return in_whole_days; }
};

/// Reads trimmed text such as `90 minutes`, `1h30m` or `PT5M`.
Duration parse_duration(std::string_view text, std::string label);

}  // namespace hopper
