// Numbers as they are formatted for people: with digit groups, a currency, a percent sign or an
// accountant's negative sign.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/value.h"

namespace hopper {

enum class DecimalMark : std::uint8_t {
  kUnspecified,  ///< A point, and no digit groups.
  kPoint,
  kComma,
};

/// The number in `text`, or nothing. Separators that do not mark thousands make it no number:
/// '1.5' under a decimal comma is not 15.
std::optional<Value> parse_formatted_number(std::string_view text, DecimalMark decimal_mark);

/// The calls of `to_number` that read `text`, with their results, for a message. Empty if none
/// does.
std::string suggest_to_number_calls(std::string_view text);

}  // namespace hopper
