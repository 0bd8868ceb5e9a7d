#include "arguments/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "arguments/formatted_number.h"
#include "support/error.h"
#include "support/minus_sign.h"
#include "support/text.h"
#include "time/time_parser.h"

namespace hopper {
namespace {

/// Parses all of `text`, which has no spaces around it and no sign but `-`.
std::optional<Value> parse_plain_number(std::string_view text) {
  const char* begin = text.data();
  const char* end = begin + text.size();
  std::int64_t integer = 0;
  if (const auto result = std::from_chars(begin, end, integer);
      result.ptr == end && result.ec == std::errc()) {
    return Value::integer(integer);
  }
  // Out of range, fast_float stores an infinity or zero.
  double real = 0;
  const auto result = fast_float::from_chars(begin, end, real);
  if (result.ptr != end || result.ec == std::errc::invalid_argument || std::isnan(real)) {
    return std::nullopt;
  }
  return Value::real(real + 0.0);  // -0.0 is 0.0.
}

}  // namespace

bool is_null_marker(std::string_view text) {
  static constexpr auto kMarkers = std::to_array<std::string_view>(
      {"", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "<na>"});
  return text == "\\N" || std::ranges::any_of(kMarkers, [text](std::string_view marker) {
           return equals_ignoring_case(text, marker);
         });
}

std::optional<Value> parse_number(std::string_view text) {
  if (text.empty() || !is_digit(text.back()) || (!is_digit(text.front()) && text.front() != '-')) {
    text = trim(text);
    if (text.empty() || (!is_digit(text.front()) && is_null_marker(text))) return Value();
    if (text.starts_with(kUnicodeMinus)) {
      return parse_plain_number(std::format("-{}", text.substr(kUnicodeMinus.size())));
    }
    if (text.starts_with('+') && !text.substr(1).starts_with('-')) text.remove_prefix(1);
  }
  return parse_plain_number(text);
}

Value read_text_number(Value value, std::string_view role) {
  if (value.is_text()) {
    if (const std::optional<Value> number = parse_number(value.bytes())) return *number;
    if (const std::string calls = suggest_to_number_calls(value.bytes()); !calls.empty()) {
      fail("{} {} is not a number; {}", role, describe(value), calls);
    }
    if (parse_time(trim(value.bytes()))) {
      fail(
          "{} {} is not a number but a time; convert it with epoch(x), or select a row by time "
          "with "
          "first(x, time) or last(x, time), which in a view are first(x) and last(x)",
          role, describe(value));
    }
  }
  fail("{} {} is not a number; correct it, or use to_number(x), which makes it NULL", role,
       describe(value));
}

std::int64_t read_count(Value value, std::string_view role, std::int64_t max_count) {
  const Value number = value.is_text() ? parse_number(value.bytes()).value_or(Value()) : value;
  const std::int64_t count = number.is_integer() ? number.as_integer()
                             : number.is_real()  ? to_exact_integer(number.as_real()).value_or(0)
                                                 : 0;
  if (count < 1 || count > max_count) {
    fail("{} {} is not allowed; give a whole number {}", role, describe(value),
         max_count == INT64_MAX ? "above zero" : std::format("from 1 to {}", max_count));
  }
  return count;
}

}  // namespace hopper
