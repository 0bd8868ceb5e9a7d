// UTC offsets, as timestamps, `%z` and the names of fixed zones write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/text.h"

namespace hopper {

/// No zone has had a larger offset since 1867.
constexpr int kMaxUtcOffset = 14 * 3600;

/// Whether `word` is Z, UT, UTC or GMT, in any letter case.
bool is_utc_name(std::string_view word);

/// Consumes `Z`, `UTC`, `GMT` or `[UTC|GMT]±H[H][[:]MM[:SS]]`, and returns the seconds east of UTC.
/// Consumes nothing if the text is none of those. The caller checks `kMaxUtcOffset`.
std::optional<int> take_utc_offset(Scanner& scanner);

/// `+05:30`.
std::string format_utc_offset(int offset);

}  // namespace hopper
