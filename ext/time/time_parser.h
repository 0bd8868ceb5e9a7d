#pragma once

#include <string_view>

#include "time/time_fields.h"

namespace hopper {

/// Reads trimmed text in any of the unambiguous formats that docs/time.md lists.
TimeResult parse_time(std::string_view text);

}  // namespace hopper
