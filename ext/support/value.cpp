#include "support/value.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/error.h"

namespace hopper {

std::string format_real(double x) {
  if (std::isinf(x)) return x < 0 ? "-Inf" : "Inf";
  const bool plain = x == 0 || (std::abs(x) >= 1e-4 && std::abs(x) < 1e16);
  std::array<char, 32> digits{};
  const auto written =
      std::to_chars(digits.data(), digits.data() + digits.size(), x,
                    plain ? std::chars_format::fixed : std::chars_format::scientific);
  std::string text(digits.data(), written.ptr);
  if (!text.contains('.')) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::string describe(Value value) {
  if (value.is_null()) return "NULL";
  if (value.is_integer()) return std::to_string(value.as_integer());
  if (value.is_real()) return format_real(value.as_real());
  if (value.is_text()) return quote_text(value.bytes());
  return std::format("a blob of {} bytes", value.bytes().size());
}

}  // namespace hopper
