#include "time/time_pattern.h"

#include <algorithm>
#include <charconv>

#include "support/error.h"
#include "support/text.h"
#include "time/time_errors.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

using Syntax = PatternStep::Syntax;

/// Runs the steps of a pattern over one text. Each `read` returns whether the text matches.
class PatternMatcher {
 public:
  explicit PatternMatcher(std::string_view text) : scanner_(text) {}

  TimeResult match(const std::vector<PatternStep>& steps) {
    for (const PatternStep& step : steps) {
      if (!read_step(step)) return std::unexpected(error_);
    }
    if (!scanner_.done()) return std::unexpected(TimeError::kUnrecognized);
    return values_.convert_to_time();
  }

 private:
  bool read_step(const PatternStep& step) {
    switch (step.syntax) {
      case Syntax::kLiteral:
        return scanner_.take(step.literal);
      case Syntax::kSpaces:
        scanner_.take_spaces();
        return true;
      case Syntax::kNumber:
        return read_number(step);
      case Syntax::kMonthName:
        return read_name(step.field, find_month);
      case Syntax::kWeekdayName:
        return read_name(step.field, find_weekday);
      case Syntax::kMeridiem:
        return read_meridiem();
      case Syntax::kDecimals:
        return read_fraction() || read_decimals();
      case Syntax::kOptionalFraction:
        read_fraction();
        return true;
      case Syntax::kUnixSeconds:
        return read_unix_seconds();
      case Syntax::kOffset:
        return read_offset();
      case Syntax::kZoneName:
        return read_offset() || read_abbreviation();
      case Syntax::kIgnoredZoneName:
        return !scanner_.take_letters().empty() || read_offset();
    }
    return false;
  }

  void skip_bytes(std::size_t count) { scanner_ = Scanner(scanner_.rest().substr(count)); }

  bool read_number(const PatternStep& step) {
    if (!is_digit(scanner_.peek())) scanner_.take_spaces();
    const std::string_view digits = Scanner(scanner_).take_digits();
    const std::ptrdiff_t width =
        std::min<std::ptrdiff_t>(std::ssize(digits) - step.reserved_width, step.max_width);
    if (width < step.min_width) return false;
    const int value = parse_digits(digits.substr(0, static_cast<std::size_t>(width)));
    skip_bytes(static_cast<std::size_t>(width));
    if (value < step.min_value || value > step.max_value) {
      error_ = TimeError::kNonexistent;
      return false;
    }
    const bool is_sunday = step.field == PatternField::kWeekday && value == 0;
    values_.set_value(step.field, is_sunday ? 7 : value);
    return true;
  }

  /// Takes the longest prefix that is a name, because a letter of the pattern may follow it.
  bool read_name(PatternField field, int (*find_number)(std::string_view)) {
    constexpr std::size_t kMaxNameLength = 9;
    scanner_.take_spaces();
    std::string_view name = Scanner(scanner_).take_letters().substr(0, kMaxNameLength);
    for (; !name.empty(); name.remove_suffix(1)) {
      if (const int number = find_number(name)) {
        values_.set_value(field, number);
        skip_bytes(name.size());
        return true;
      }
    }
    return false;
  }

  /// `PM`, `p.m.`, `p. m.` or `p`.
  bool read_meridiem() {
    scanner_.take_spaces();
    const bool is_afternoon = scanner_.take('p');
    if (!is_afternoon && !scanner_.take('a')) return false;
    values_.set_value(PatternField::kMeridiem, is_afternoon ? 1 : 0);
    if (Scanner ahead = scanner_; !scanner_.take('m') && ahead.take('.')) {
      ahead.take_spaces();
      if (ahead.take('m')) {
        ahead.take('.');
        scanner_ = ahead;
      }
    }
    return true;
  }

  bool read_decimals() {
    const std::string_view decimals = scanner_.take_digits();
    values_.set_value(PatternField::kMicrosecond, parse_microseconds(decimals));
    return !decimals.empty();
  }

  bool read_fraction() {
    const std::string_view rest = scanner_.rest();
    if (rest.size() < 2 || (rest[0] != '.' && rest[0] != ',') || !is_digit(rest[1])) return false;
    skip_bytes(1);
    return read_decimals();
  }

  bool read_unix_seconds() {
    values_.set_value(PatternField::kUnixSign, scanner_.take('-') ? -1 : 1);
    const std::string_view digits = scanner_.take_digits();
    std::int64_t seconds = INT64_MAX;  // Unchanged on overflow.
    std::from_chars(digits.data(), digits.data() + digits.size(), seconds);
    values_.set_value(PatternField::kUnixSecond, seconds);
    return !digits.empty();
  }

  bool read_offset() {
    scanner_.take_spaces();
    const std::optional<int> offset = take_utc_offset(scanner_);
    if (offset) values_.set_value(PatternField::kOffset, *offset);
    return offset.has_value();
  }

  bool read_abbreviation() {
    const std::string_view word = scanner_.take_letters();
    const std::optional<RawTime::Kind> kind = RawTime::find_abbreviation_kind(word);
    if (kind) values_.set_value(PatternField::kAbbreviation, std::to_underlying(*kind));
    if (!kind && !word.empty()) error_ = TimeError::kUnknownZone;
    return kind.has_value();
  }

  Scanner scanner_;
  ParsedConversions values_;
  TimeError error_ = TimeError::kUnrecognized;
};

}  // namespace

TimePattern::TimePattern(std::string_view pattern) : pattern_(pattern) {
  auto steps = compile_pattern(pattern);
  if (!steps) fail("format {} {}", quote_text(pattern), steps.error());
  steps_ = std::move(*steps);
}

TimeResult TimePattern::parse(std::string_view text) const {
  return PatternMatcher(text).match(steps_);
}

void TimePattern::fail_mismatch(std::string_view text, TimeError error) const {
  if (error == TimeError::kOffsetOutOfRange || error == TimeError::kUnknownZone) {
    fail_unreadable_time(text, error);
  }
  const std::string_view cause = error == TimeError::kNonexistent     ? ": a field is out of range"
                                 : error == TimeError::kContradictory ? ": its fields disagree"
                                                                      : "";
  fail("time {} does not match format {}{}; correct the value or the pattern", quote_text(text),
       quote_text(pattern_), cause);
}

}  // namespace hopper
