#pragma once

#include <optional>
#include <string_view>

#include "time/raw_time.h"

namespace hopper {

/// The fast path for the formats that most files use, read at fixed positions: `2024-03-31`,
/// optionally followed by ` 02:05` or `T02:05`, seconds, decimals, and `Z` or `+02:00`. Nothing for
/// any other text, which `parse_time` may still accept.
std::optional<RawTime> parse_iso_time(std::string_view text);

}  // namespace hopper
