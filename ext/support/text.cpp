#include "support/text.h"

#include <array>

namespace hopper {
namespace {

// No-break, narrow no-break and thin spaces, and the byte-order mark, in UTF-8.
constexpr std::array<std::string_view, 4> kWideSpaces{"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89",
                                                      "\xEF\xBB\xBF"};

constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }

std::size_t get_trailing_space_length(std::string_view text) {
  if (text.empty()) return 0;
  if (is_ascii(text.back())) return is_space(text.back()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.ends_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::size_t get_leading_space_length(std::string_view text) {
  if (text.empty()) return 0;
  if (is_ascii(text.front())) return is_space(text.front()) ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trim(std::string_view text) {
  while (const std::size_t length = get_leading_space_length(text)) text.remove_prefix(length);
  while (const std::size_t length = get_trailing_space_length(text)) text.remove_suffix(length);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

}  // namespace hopper
