#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hopper {

/// Invalid user input. The message names the value and the remedy; the translation at the boundary
/// to SQLite prefixes the function's name.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn, gnu::cold]] void throw_formatted_error(std::string_view format,
                                                   std::format_args arguments);

/// Throws an `Error` with the message that `std::format` gives.
template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fail(std::format_string<const Arguments&...> format,
                                                 const Arguments&... arguments) {
  throw_formatted_error(format.get(), std::make_format_args(arguments...));
}

/// Text in quotes for a message, truncated if long.
std::string quote_text(std::string_view text);

}  // namespace hopper
