#pragma once

#include <string_view>

#include "time/time_fields.h"

namespace hopper {

/// Throws the message for trimmed text that `parse_time` rejected.
[[noreturn]] void fail_unreadable_time(std::string_view text, TimeError error);

}  // namespace hopper
