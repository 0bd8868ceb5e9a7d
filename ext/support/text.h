// ASCII text handling that no locale can change.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace hopper {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

inline bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

inline bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
  return equals_ignoring_case(text.substr(0, prefix.size()), prefix);
}

std::string lowercase(std::string_view text);

/// The length in bytes of the space that `text` starts with, or 0. Spreadsheets also write
/// no-break spaces and byte-order marks, which count.
std::size_t get_leading_space_length(std::string_view text);

/// `text` without the spaces around it.
std::string_view trim(std::string_view text);

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The result of `format` for each item, with `separator` between them.
template <class Items, class Format>
std::string join(const Items& items, std::string_view separator, Format format) {
  std::string text;
  std::string_view prefix;
  for (const auto& item : items) {
    text += prefix;
    text += format(item);
    prefix = separator;
  }
  return text;
}

/// Reads text from the left. Each `take` consumes what it matched, and nothing otherwise.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] char peek() const { return done() ? '\0' : rest_.front(); }

  /// Takes `c`, which is not upper case, in either case.
  bool take(char c) { return !done() && to_lower(rest_.front()) == c && !advance(1).empty(); }
  std::string_view take_digits() { return take_while(is_digit); }
  std::string_view take_letters() { return take_while(is_letter); }

  bool take_spaces() {
    const std::size_t before = rest_.size();
    while (const std::size_t length = get_leading_space_length(rest_)) advance(length);
    return rest_.size() != before;
  }

 private:
  template <class Matches>
  std::string_view take_while(Matches matches) {
    std::size_t length = 0;
    while (length < rest_.size() && matches(rest_[length])) ++length;
    return advance(length);
  }

  std::string_view advance(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace hopper
