#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace hopper::test {

/// Whether this C library's `strftime` has all conversions of `pattern`. musl lacks GNU's.
inline bool is_supported_by_strftime([[maybe_unused]] std::string_view pattern) {
#ifdef __GLIBC__
  return true;
#else
  return std::ranges::none_of(
      std::array{"%P", "%k", "%l", "%^"},
      [pattern](const char* conversion) { return pattern.contains(conversion); });
#endif
}

}  // namespace hopper::test
