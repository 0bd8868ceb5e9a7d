#include "time/time_errors.h"

#include <format>

#include "support/error.h"
#include "support/text.h"
#include "time/pattern_suggestions.h"
#include "time/time_parser.h"

namespace hopper {
namespace {

std::string format_suggestion(const PatternSuggestion& suggestion) {
  std::string literal;
  for (const char c : suggestion.pattern) literal.append(c == '\'' ? 2 : 1, c);
  return std::format("epoch(x, 'format={}') for {}{}", literal, describe(suggestion.time),
                     suggestion.time.kind == RawTime::Kind::kInstant ? " in UTC" : "");
}

std::string_view describe_cause(TimeError error) {
  if (error == TimeError::kNonexistent) return "does not exist with the day first";
  return error == TimeError::kTwoDigitYear ? "is ambiguous (a two-digit year)"
                                           : "is ambiguous (the order of day and month)";
}

}  // namespace

void fail_unreadable_time(std::string_view text, TimeError error) {
  const std::string quoted = quote_text(text);
  if (error == TimeError::kOffsetOutOfRange) {
    fail(
        "time {} ends in a UTC offset beyond 14 hours; if it is an interval, keep only its start, "
        "with substr",
        quoted);
  }
  if (error == TimeError::kUnknownZone) {
    fail(
        "cannot read {} as a time: the word after the clock time is no known zone abbreviation; "
        "replace it with its UTC offset, or remove it and add input_timezone=",
        quoted);
  }
  if (error != TimeError::kUnrecognized) {
    if (const auto suggestions = suggest_patterns(text); !suggestions.empty()) {
      fail("time {} {}; use {}", quoted, describe_cause(error),
           join(suggestions, ", or ", format_suggestion));
    }
  }
  if (error == TimeError::kNonexistent) {
    fail("time {} does not exist; check its month, day and clock time", quoted);
  }
  if (parse_time(std::format("{} 2000", text))) {
    fail("time {} has no year; append one, as in x || ' 2025'", quoted);
  }
  fail(
      "cannot read {} as a time; write it like '2024-03-31 14:05:00', or convert it with epoch and "
      "a format= pattern",
      quoted);
}

}  // namespace hopper
