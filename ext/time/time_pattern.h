#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "time/pattern_compiler.h"
#include "time/time_fields.h"

namespace hopper {

/// A strptime pattern, for times whose format is ambiguous or unusual. Independent of the locale.
///
///   TimePattern("%d/%m/%Y").parse("03/04/2024");  // 3 April
class TimePattern {
 public:
  /// An error unless each conversion in `pattern` can take effect.
  explicit TimePattern(std::string_view pattern);

  [[nodiscard]] TimeResult parse(std::string_view text) const;

  /// Throws the message for text that `parse` rejected.
  [[noreturn]] void fail_mismatch(std::string_view text, TimeError error) const;

 private:
  std::string pattern_;
  std::vector<PatternStep> steps_;
};

}  // namespace hopper
