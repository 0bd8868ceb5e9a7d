#include "support/error.h"

#include <algorithm>

namespace hopper {

void throw_formatted_error(std::string_view format, std::format_args arguments) {
  throw Error(std::vformat(format, arguments));
}

std::string quote_text(std::string_view text) {
  constexpr std::size_t kMaxLength = 60;
  std::size_t length = std::min(text.size(), kMaxLength);
  // Never cut a UTF-8 character in two.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace(shown, '\0', '?');
  return std::format("'{}{}", shown, length < text.size() ? "...'" : "'");
}

}  // namespace hopper
