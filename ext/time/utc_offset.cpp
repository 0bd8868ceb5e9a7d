#include "time/utc_offset.h"

#include <cstdlib>
#include <format>

#include "support/minus_sign.h"
#include "time/time_fields.h"

namespace hopper {
namespace {

std::optional<int> take_signed_offset(Scanner& scanner) {
  const std::size_t minus_length = get_minus_sign_length(scanner.rest());
  Scanner ahead(scanner.rest().substr(minus_length));
  if (minus_length == 0 && !ahead.take('+')) return std::nullopt;

  std::string_view hours = ahead.take_digits();
  std::string_view minutes = "00";
  std::string_view seconds = "00";
  if (hours.size() > 2) {
    minutes = hours.substr(hours.size() - 2);
    hours.remove_suffix(2);
  } else if (ahead.take(':')) {
    minutes = ahead.take_digits();
    if (ahead.take(':')) seconds = ahead.take_digits();
  }
  const auto is_sexagesimal = [](std::string_view text) {
    return text.size() == 2 && text[0] < '6';
  };
  if (hours.empty() || hours.size() > 2 || !is_sexagesimal(minutes) || !is_sexagesimal(seconds)) {
    return std::nullopt;
  }
  scanner = ahead;
  const int offset =
      (parse_digits(hours) * 60 + parse_digits(minutes)) * 60 + parse_digits(seconds);
  return minus_length != 0 ? -offset : offset;
}

}  // namespace

bool is_utc_name(std::string_view word) {
  return equals_ignoring_case(word, "z") || equals_ignoring_case(word, "utc") ||
         equals_ignoring_case(word, "gmt") || equals_ignoring_case(word, "ut");
}

std::optional<int> take_utc_offset(Scanner& scanner) {
  Scanner ahead = scanner;
  const std::string_view name = ahead.take_letters();
  if (name.empty()) return take_signed_offset(scanner);
  if (!is_utc_name(name)) return std::nullopt;
  scanner = ahead;
  ahead.take_spaces();
  const std::optional<int> offset = take_signed_offset(ahead);
  if (offset) scanner = ahead;
  return offset.value_or(0);
}

std::string format_utc_offset(int offset) {
  const int minutes = std::abs(offset) / 60;
  return std::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace hopper
