#include "time/zone_annotation.h"

#include <algorithm>

#include "support/text.h"
#include "time/raw_time.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

/// Programs also write abbreviations that the IANA database lacks, such as BRT.
bool looks_like_abbreviation(std::string_view word) {
  const bool is_upper_case = std::ranges::all_of(word, [](char c) { return c <= 'Z'; });
  return (is_upper_case && word.size() >= 3 && word.size() <= 5) || is_utc_name(word) ||
         RawTime::find_abbreviation_kind(word);
}

void skip_monotonic_clock(Scanner& scanner) {
  Scanner ahead = scanner;
  if (ahead.take('m') && ahead.take('=') && (ahead.take('+') || ahead.take('-')) &&
      !ahead.take_digits().empty()) {
    if (ahead.take('.')) ahead.take_digits();
    scanner = ahead;
  }
}

}  // namespace

bool is_zone_annotation(std::string_view text, int offset) {
  Scanner scanner(text);
  if (looks_like_abbreviation(Scanner(text).take_letters())) {
    scanner.take_letters();
  } else if (take_utc_offset(scanner).value_or(offset) != offset) {
    return false;
  }
  scanner.take_spaces();
  skip_monotonic_clock(scanner);
  const std::string_view rest = scanner.rest();
  return rest.empty() || (rest.starts_with('[') && rest.ends_with(']')) ||
         (rest.starts_with('(') && rest.ends_with(')'));
}

}  // namespace hopper
