#include "arguments/formatted_number.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "arguments/currency.h"
#include "arguments/number.h"
#include "support/minus_sign.h"
#include "support/text.h"

namespace hopper {
namespace {

/// What surrounds the digits: signs, parentheses, a currency and a percent sign.
class Affixes {
 public:
  /// Returns false if `text` has anything else.
  bool add_text(std::string_view text, bool is_prefix) {
    while (!(text = trim(text)).empty()) {
      const std::size_t length = get_token_length(text);
      if (!add_token(text.substr(0, length), is_prefix)) return false;
      text.remove_prefix(length);
    }
    return true;
  }

  [[nodiscard]] bool is_valid() const {
    return sign_count_ <= 1 && open_parenthesis_count_ == 0 && code_count_ <= 1 &&
           symbol_count_ + percent_count_ <= 1 && code_count_ + percent_count_ <= 1;
  }
  [[nodiscard]] bool is_negative() const { return is_negative_; }
  [[nodiscard]] bool is_percentage() const { return percent_count_ != 0; }

 private:
  static std::size_t get_punctuation_length(std::string_view text) {
    return std::string_view("+()%").contains(text.front()) ? 1 : get_minus_sign_length(text);
  }

  /// A token is a punctuation mark, or a word up to the next one or a space.
  static std::size_t get_token_length(std::string_view text) {
    if (const std::size_t length = get_punctuation_length(text)) return length;
    std::size_t length = 1;
    while (length < text.size() && get_punctuation_length(text.substr(length)) == 0 &&
           get_leading_space_length(text.substr(length)) == 0) {
      ++length;
    }
    return length;
  }

  bool add_token(std::string_view token, bool is_prefix) {
    if (get_minus_sign_length(token) != 0 || (is_prefix && token == "(")) {
      is_negative_ = true;
      ++sign_count_;
      if (token == "(") ++open_parenthesis_count_;
    } else if (is_prefix && token == "+") {
      ++sign_count_;
    } else if (!is_prefix && token == ")") {
      --open_parenthesis_count_;
    } else if (token == "%") {
      ++percent_count_;
    } else if (is_currency_symbol(token)) {
      ++symbol_count_;
    } else if (is_currency_code(token)) {
      ++code_count_;
    } else {
      return false;
    }
    return true;
  }

  int sign_count_ = 0;
  int open_parenthesis_count_ = 0;
  int symbol_count_ = 0;
  int code_count_ = 0;
  int percent_count_ = 0;
  bool is_negative_ = false;
};

/// Consumes a thousands separator, and returns it as one of `.`, `,`, `'` and a space; or NUL.
char take_group_separator(std::string_view& text, char decimal_mark) {
  constexpr std::string_view kCurlyApostrophe = "\xE2\x80\x99";
  if (text.empty()) return '\0';
  char separator = text.front();
  std::size_t length = 1;
  if (text.starts_with(kCurlyApostrophe)) {
    separator = '\'';
    length = kCurlyApostrophe.size();
  } else if (separator != '\'' && separator != (decimal_mark == '.' ? ',' : '.')) {
    separator = ' ';
    length = get_leading_space_length(text);
  }
  text.remove_prefix(length);
  return length != 0 ? separator : '\0';
}

/// Moves the integer part of `text` to `digits`, without separators. Returns false if its groups
/// are not those of thousands.
bool take_digit_groups(std::string_view& text, char decimal_mark, std::string& digits) {
  const auto take_group = [&] {
    const std::string_view group = Scanner(text).take_digits();
    digits += group;
    text.remove_prefix(group.size());
    return group;
  };
  const std::string_view first_group = take_group();
  const char separator = take_group_separator(text, decimal_mark);
  if (separator == '\0') return true;
  if (first_group.empty() || first_group.size() > 3 || first_group.front() == '0') return false;
  for (;;) {
    const std::size_t width = take_group().size();
    const char next_separator = take_group_separator(text, decimal_mark);
    if (next_separator == '\0') return width == 3;
    // Lakhs and crores are written in pairs.
    if (next_separator != separator || width < 2 || width > 3) return false;
  }
}

/// Removes the affixes from `text`, which has a digit. Nothing if they are not valid.
std::optional<Affixes> take_affixes(std::string_view& text, char decimal_mark) {
  std::string_view prefix(text.begin(), std::ranges::find_if(text, is_digit));
  // The point of `Rs.50` belongs to the currency.
  if (prefix.ends_with(decimal_mark) &&
      (prefix.size() == 1 || !is_letter(prefix[prefix.size() - 2]))) {
    prefix.remove_suffix(1);
  }
  std::string_view suffix(std::ranges::find_if(std::views::reverse(text), is_digit).base(),
                          text.end());
  text = text.substr(prefix.size(), text.size() - prefix.size() - suffix.size());
  if (suffix.starts_with(decimal_mark)) {
    text = {text.data(), text.size() + 1};
    // In `5,-` the dash stands for zero cents.
    suffix.remove_prefix(1 + get_minus_sign_length(suffix.substr(1)));
  }
  Affixes affixes;
  if (affixes.add_text(prefix, true) && affixes.add_text(suffix, false) && affixes.is_valid()) {
    return affixes;
  }
  return std::nullopt;
}

std::optional<Value> parse_percentage(const std::string& number) {
  // Shifting the exponent rounds once: 1.1 / 100 is not the REAL nearest to 0.011.
  if (const std::optional<Value> fraction = parse_number(number + "e-2")) return fraction;
  return parse_number(number).transform(
      [](Value percent) { return Value::real(percent.nearest_real() / 100); });
}

/// Replaces the full-width forms U+FF01 to U+FF5E with ASCII, and an en dash with a hyphen.
std::string fold_to_ascii(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_full_width = text.size() >= 3 && text >= "\uFF01" && text < "\uFF5F";
    if (is_full_width || text.starts_with("\u2013")) {
      result += is_full_width ? static_cast<char>((text[1] & 1) * 64 + (text[2] & 63) + 32) : '-';
      text.remove_prefix(3);
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

std::optional<Value> parse_folded_number(std::string_view text, DecimalMark decimal_mark) {
  if (std::ranges::none_of(text, is_digit)) return parse_number(text);
  const char mark = decimal_mark == DecimalMark::kComma ? ',' : '.';
  const std::optional<Affixes> affixes = take_affixes(text, mark);
  if (!affixes) return std::nullopt;
  std::string number = affixes->is_negative() ? "-" : "";
  if (decimal_mark != DecimalMark::kUnspecified && !take_digit_groups(text, mark, number)) {
    return std::nullopt;
  }
  for (const char c : text) number += c == mark ? '.' : c == '.' ? ',' : c;
  return affixes->is_percentage() ? parse_percentage(number) : parse_number(number);
}

}  // namespace

std::optional<Value> parse_formatted_number(std::string_view text, DecimalMark decimal_mark) {
  const bool is_ascii = std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
  return is_ascii ? parse_folded_number(text, decimal_mark)
                  : parse_folded_number(fold_to_ascii(text), decimal_mark);
}

std::string suggest_to_number_calls(std::string_view text) {
  if (const auto number = parse_formatted_number(text, DecimalMark::kUnspecified)) {
    return std::format("use to_number(x) for {}", describe(*number));
  }
  std::string calls;
  for (const auto& [decimal_mark, mark] :
       {std::pair(DecimalMark::kPoint, '.'), std::pair(DecimalMark::kComma, ',')}) {
    if (const std::optional<Value> number = parse_formatted_number(text, decimal_mark)) {
      calls += std::format("{} to_number(x, '{}') for {}",
                           calls.empty() ? "name its decimal mark with" : ", or", mark,
                           describe(*number));
    }
  }
  return calls;
}

}  // namespace hopper
