#include "time/pattern_compiler.h"

#include <algorithm>
#include <array>
#include <format>
#include <span>

#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

using Syntax = PatternStep::Syntax;
using Steps = std::vector<PatternStep>;

struct Conversion {
  std::string_view codes;
  PatternStep step;
};

constexpr auto kShorthands = std::to_array<std::pair<char, std::string_view>>({
    {'F', "%Y-%m-%d"},
    {'D', "%m/%d/%y"},
    {'T', "%H:%M:%S"},
    {'R', "%H:%M"},
    {'r', "%I:%M:%S %p"},
});

constexpr PatternStep kOptionalFraction{Syntax::kOptionalFraction, PatternField::kMicrosecond};

const PatternStep* find_conversion(char code) {
  using enum PatternField;
  // The columns are the syntax, the field, the range of widths and the range of values.
  static constexpr auto kConversions = std::to_array<Conversion>({
      {"Y", {Syntax::kNumber, kYear, 4, 4, 0, 9999}},
      {"C", {Syntax::kNumber, kCentury, 2, 2, 0, 99}},
      {"y", {Syntax::kNumber, kYearOfCentury, 1, 2, 0, 99}},
      {"G", {Syntax::kNumber, kIsoYear, 4, 4, 0, 9999}},
      {"g", {Syntax::kNumber, kIsoYearOfCentury, 1, 2, 0, 99}},
      {"q", {Syntax::kNumber, kQuarter, 1, 1, 1, 4}},
      {"m", {Syntax::kNumber, kMonth, 1, 2, 1, 12}},
      {"bBh", {Syntax::kMonthName, kMonth}},
      {"de", {Syntax::kNumber, kDay, 1, 2, 1, 31}},
      {"j", {Syntax::kNumber, kDayOfYear, 1, 3, 1, 366}},
      {"V", {Syntax::kNumber, kIsoWeek, 1, 2, 1, 53}},
      {"U", {Syntax::kNumber, kSundayWeek, 1, 2, 0, 53}},
      {"W", {Syntax::kNumber, kMondayWeek, 1, 2, 0, 53}},
      {"u", {Syntax::kNumber, kWeekday, 1, 1, 1, 7}},
      {"w", {Syntax::kNumber, kWeekday, 1, 1, 0, 6}},
      {"aA", {Syntax::kWeekdayName, kWeekday}},
      {"Hk", {Syntax::kNumber, kHour, 1, 2, 0, 24}},
      {"Il", {Syntax::kNumber, kHourOfHalfDay, 1, 2, 1, 12}},
      {"pP", {Syntax::kMeridiem, kMeridiem}},
      {"M", {Syntax::kNumber, kMinute, 1, 2, 0, 59}},
      {"S", {Syntax::kNumber, kSecond, 1, 2, 0, 60}},
      {"f", {Syntax::kDecimals, kMicrosecond}},
      {"s", {Syntax::kUnixSeconds, kUnixSecond}},
      {"z", {Syntax::kOffset, kOffset}},
      {"Z", {Syntax::kZoneName, kAbbreviation}},
      {"nt", {Syntax::kSpaces}},
      {"%", {.literal = '%'}},
  });
  for (const Conversion& conversion : kConversions) {
    if (conversion.codes.contains(code)) return &conversion.step;
  }
  return nullptr;
}

std::string_view expand_shorthand(char code) {
  for (const auto& [shorthand, expansion] : kShorthands) {
    if (shorthand == code) return expansion;
  }
  return {};
}

/// Returns the first unknown conversion, or an empty view.
std::string_view append_steps(std::string_view pattern, Steps& steps) {
  while (!pattern.empty()) {
    std::size_t length = get_leading_space_length(pattern);
    if (length != 0) {
      steps.push_back({Syntax::kSpaces});
    } else if (pattern.front() != '%') {
      steps.push_back({.literal = to_lower(pattern.front())});
      length = 1;
    } else {
      // Flags and widths, as in %-d, %:z and %.3f, affect only how a time is written.
      length = std::min(pattern.find_first_not_of("-_:^.0369", 1), pattern.size() - 1) + 1;
      const char code = length > 1 ? pattern[length - 1] : '\0';
      if (const std::string_view expansion = expand_shorthand(code); !expansion.empty()) {
        append_steps(expansion, steps);
      } else if (const PatternStep* step = find_conversion(code)) {
        if (pattern[1] == '.') steps.push_back({.literal = '.'});
        steps.push_back(*step);
      } else {
        return pattern.substr(0, length);
      }
    }
    pattern.remove_prefix(length);
  }
  return {};
}

bool has_any_field(const Steps& steps, std::initializer_list<PatternField> fields) {
  return std::ranges::find_first_of(steps, fields, {}, &PatternStep::field) != steps.end();
}

bool is_decimal_mark(const PatternStep& step) { return step.literal == '.' || step.literal == ','; }

/// Seconds take an optional fraction unless the pattern has its own. Without `%S`, `%f` is
/// SQLite's seconds with decimals.
Steps resolve_fractions(const Steps& steps) {
  using enum PatternField;
  const bool has_seconds = has_any_field(steps, {kSecond, kUnixSecond});
  const bool has_decimals = has_any_field(steps, {kMicrosecond});
  Steps result;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool follows_mark = i > 0 && is_decimal_mark(steps[i - 1]);
    const bool precedes_mark = i + 1 < steps.size() && is_decimal_mark(steps[i + 1]);
    if (steps[i].field == kMicrosecond && follows_mark) {
      result.back() = kOptionalFraction;
    } else if (steps[i].field == kMicrosecond && !has_seconds) {
      result.insert(result.end(), {*find_conversion('S'), kOptionalFraction});
    } else {
      result.push_back(steps[i]);
      const bool is_seconds = steps[i].field == kSecond || steps[i].field == kUnixSecond;
      if (is_seconds && !has_decimals && !precedes_mark) result.push_back(kOptionalFraction);
    }
  }
  return result;
}

/// Among numbers without separators, at most one may lack leading zeros: the first, as in 815 under
/// `%H%M`, or the only one of variable width, as in 20241 under `%Y%m`.
void fix_adjacent_widths(std::span<PatternStep> numbers) {
  const auto variable_count = std::ranges::count_if(
      numbers, [](const PatternStep& step) { return step.min_width < step.max_width; });
  for (std::size_t i = numbers.size() - 1; i > 0; --i) {
    if (variable_count > 1) numbers[i].min_width = numbers[i].max_width;
    numbers[i - 1].reserved_width = numbers[i].reserved_width + numbers[i].min_width;
  }
}

void fix_widths(Steps& steps) {
  const auto is_number = [](const PatternStep& step) { return step.syntax == Syntax::kNumber; };
  for (auto first = std::ranges::find_if(steps, is_number); first != steps.end();) {
    const auto last = std::find_if_not(first, steps.end(), is_number);
    fix_adjacent_widths({first, last});
    first = std::find_if(last, steps.end(), is_number);
  }
}

/// Why some conversion could not take effect, or an empty view.
std::string_view find_invalid_combination(const Steps& steps) {
  using enum PatternField;
  const auto has = [&steps](auto... fields) { return has_any_field(steps, {fields...}); };
  if (has(kUnixSecond)) {
    const bool has_calendar_field = std::ranges::any_of(
        steps, [](const PatternStep& step) { return step.field < kMicrosecond; });
    return has_calendar_field ? "combines %s, the Unix seconds, with other fields; use %s alone, "
                                "or %S for the seconds of a minute"
                              : "";
  }
  const bool has_year = has(kYear, kYearOfCentury);
  const bool has_iso_year = has(kIsoYear, kIsoYearOfCentury);
  const bool has_day = has(kDay, kDayOfYear);
  if (!has_year && !has_iso_year) {
    return "has no year; prepend one to the value, as in '2025 ' || x, and '%Y ' to the pattern";
  }
  if (has_day ? !has_year : has_iso_year && !has(kIsoWeek)) {
    return "has the ISO week-based year, which needs %V and a weekday or no day; use %Y";
  }
  if (has(kIsoWeek) && !has_day && !has_iso_year) {
    return "has the ISO week %V without its year; replace %Y with %G, or %y with %g";
  }
  if (has(kDay) && !has(kMonth, kDayOfYear)) return "has a day but no month; add %m or %b";
  if (has(kWeekday) && !has_day && !has(kIsoWeek, kSundayWeek, kMondayWeek)) {
    return "has a weekday but no week or day; add %V, %U, %W or %d";
  }
  if (has(kHourOfHalfDay) && !has(kMeridiem)) return "has %I without AM or PM; add %p, or use %H";
  if (has(kMeridiem, kMinute) && !has(kHour, kHourOfHalfDay)) {
    return "has minutes or %p but no hour; add %H or %I, or use %m for a month";
  }
  if (has(kSecond) && !has(kMinute)) return "has seconds but no minutes; add %M";
  return has(kMicrosecond) && !has(kSecond) ? "has a fraction but no seconds; use %S" : "";
}

}  // namespace

std::expected<Steps, std::string> compile_pattern(std::string_view pattern) {
  Steps steps;
  if (const std::string_view unknown = append_steps(pattern, steps); !unknown.empty()) {
    return std::unexpected(
        std::format("has the unknown conversion {}; use strptime's, such as %Y, %m, %d, %H, %M, %S "
                    "and %z",
                    quote_text(unknown)));
  }
  steps = resolve_fractions(steps);
  if (const std::string_view reason = find_invalid_combination(steps); !reason.empty()) {
    return std::unexpected(std::string(reason));
  }
  fix_widths(steps);
  if (has_any_field(steps, {PatternField::kOffset})) {
    for (PatternStep& step : steps) {
      if (step.syntax == Syntax::kZoneName) step.syntax = Syntax::kIgnoredZoneName;
    }
  }
  return steps;
}

}  // namespace hopper
