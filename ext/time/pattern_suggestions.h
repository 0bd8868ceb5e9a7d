#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "time/raw_time.h"

namespace hopper {

struct PatternSuggestion {
  std::string pattern;
  RawTime time;  ///< What the pattern reads.
};

/// The `format=` patterns that read `text`, one for each possible order of day, month and year.
std::vector<PatternSuggestion> suggest_patterns(std::string_view text);

}  // namespace hopper
