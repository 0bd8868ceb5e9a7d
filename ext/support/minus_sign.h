#pragma once

#include <string_view>

namespace hopper {

/// Spreadsheets and typeset documents write U+2212 instead of the ASCII hyphen.
constexpr std::string_view kUnicodeMinus = "\xE2\x88\x92";

/// The byte length of the minus sign that `text` starts with, or 0.
constexpr std::size_t get_minus_sign_length(std::string_view text) {
  if (text.starts_with('-')) return 1;
  return text.starts_with(kUnicodeMinus) ? kUnicodeMinus.size() : 0;
}

}  // namespace hopper
