#include "time/pattern_suggestions.h"

#include <array>
#include <optional>

#include "support/text.h"
#include "time/time_pattern.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

/// Derives a pattern from a text, by replacing each number and word with a conversion.
class PatternBuilder {
 public:
  /// `date_order` has the letters d, m and y in the order of the date's parts.
  PatternBuilder(std::string_view text, std::string_view date_order)
      : scanner_(text), remaining_date_parts_(date_order) {}

  std::optional<std::string> build_pattern() {
    while (!scanner_.done()) {
      if (!append_token()) return std::nullopt;
    }
    if (!remaining_date_parts_.empty()) return std::nullopt;
    return pattern_;
  }

 private:
  bool append_token() {
    if (scanner_.take_spaces()) return append_text(" ");
    if (clock_part_count_ >= 2 && take_utc_offset(scanner_)) return append_text("%z");
    if (is_letter(scanner_.peek())) return append_word(scanner_.take_letters());
    if (is_digit(scanner_.peek())) {
      const std::size_t width = scanner_.take_digits().size();
      // In `Mar 31 02:05:09 24` the clock time precedes the year; in `31/Mar/24:02:05` it follows.
      const bool is_clock = remaining_date_parts_.empty() || pattern_.ends_with(':') ||
                            (scanner_.peek() == ':' && pattern_.ends_with(' '));
      return is_clock ? append_clock_part(width) : append_date_part(width);
    }
    const char symbol = scanner_.peek();
    return symbol != '%' && scanner_.take(symbol) && append_text({&symbol, 1});
  }

  bool append_text(std::string_view text) {
    pattern_ += text;
    return true;
  }

  char take_date_part() {
    if (remaining_date_parts_.empty()) return '\0';
    const char part = remaining_date_parts_.front();
    remaining_date_parts_.remove_prefix(1);
    return part;
  }

  bool append_date_part(std::size_t width) {
    const char part = take_date_part();
    if (part != 'y') return append_text(part == 'd' ? "%d" : "%m");
    return (width == 2 || width == 4) && append_text(width == 2 ? "%y" : "%Y");
  }

  bool append_clock_part(std::size_t width) {
    static constexpr std::array<std::string_view, 4> kParts{"%H", "%M", "%S", "%f"};
    const std::size_t count = clock_part_count_ == 0 ? (width + 1) / 2 : 1;
    if (clock_part_count_ + count > kParts.size()) return false;
    for (std::size_t i = 0; i < count; ++i) pattern_ += kParts[clock_part_count_++];
    return true;
  }

  bool append_word(std::string_view word) {
    if (find_month(word) != 0) return take_date_part() == 'm' && append_text("%b");
    if (find_weekday(word) != 0) return append_text("%a");
    const std::string lower = lowercase(word);
    if (lower == "t" || lower == "at") return append_text(word);
    const std::size_t hour_index = pattern_.find("%H");
    if (hour_index == std::string::npos) return false;
    if (RawTime::find_abbreviation_kind(word)) return append_text("%Z");
    if (lower == "a" || lower == "p") {
      if (scanner_.take('.')) scanner_.take_spaces();
      if (scanner_.take('m')) scanner_.take('.');
    } else if (lower != "am" && lower != "pm") {
      return false;
    }
    pattern_.replace(hour_index, 2, "%I");
    return append_text("%p");
  }

  Scanner scanner_;
  std::string_view remaining_date_parts_;
  std::size_t clock_part_count_ = 0;
  std::string pattern_;
};

}  // namespace

std::vector<PatternSuggestion> suggest_patterns(std::string_view text) {
  constexpr std::size_t kMaxTextLength = 64;
  std::vector<PatternSuggestion> suggestions;
  if (text.size() > kMaxTextLength) return suggestions;
  for (const std::string_view date_order : {"dmy", "mdy", "ymd", "my"}) {
    const std::optional<std::string> pattern = PatternBuilder(text, date_order).build_pattern();
    // A month without a day has no clock time, and its name tells it from a day without a year.
    if (!pattern || (date_order == "my" && (!pattern->contains("%b") || pattern->contains("%H"))) ||
        !compile_pattern(*pattern)) {
      continue;
    }
    if (const TimeResult time = TimePattern(*pattern).parse(text)) {
      suggestions.push_back({*pattern, *time});
    }
  }
  return suggestions;
}

}  // namespace hopper
