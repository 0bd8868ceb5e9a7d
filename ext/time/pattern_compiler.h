// Translates the pattern of `format=` into the steps that `TimePattern` runs.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "time/parsed_conversions.h"

namespace hopper {

struct PatternStep {
  enum class Syntax : std::uint8_t {
    kLiteral,
    kSpaces,
    kNumber,
    kMonthName,
    kWeekdayName,
    kMeridiem,
    kDecimals,
    kOptionalFraction,  ///< A decimal mark and decimals, or nothing.
    kUnixSeconds,
    kOffset,
    kZoneName,
    kIgnoredZoneName,  ///< `%Z` in a pattern that also has `%z`.
  };

  Syntax syntax = Syntax::kLiteral;
  PatternField field = PatternField::kNone;
  int min_width = 0;
  int max_width = 0;
  int min_value = 0;
  int max_value = 0;
  /// The digits that the numbers directly after this one need.
  int reserved_width = 0;
  char literal = 0;  ///< In lower case.
};

/// The error completes a message that starts with "format '…' ".
std::expected<std::vector<PatternStep>, std::string> compile_pattern(std::string_view pattern);

}  // namespace hopper
