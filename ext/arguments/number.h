// The one reader of values.
#pragma once

#include <optional>
#include <string_view>

#include "support/value.h"

namespace hopper {

/// Whether trimmed text is empty or a NULL marker, such as NA, NaN or None.
bool is_null_marker(std::string_view text);

/// The number in `text`, as an INTEGER if possible; NULL for a NULL marker; otherwise nothing.
std::optional<Value> parse_number(std::string_view text);

/// `read_number` for text and blobs.
Value read_text_number(Value value, std::string_view role);

/// A number or NULL; anything else is an error. `role` names the argument in it.
[[gnu::always_inline]] inline Value read_number(Value value, std::string_view role = "value") {
  if (value.is_real()) return Value::real(value.as_real() + 0.0);  // -0.0 is 0.0.
  return value.has_bytes() ? read_text_number(value, role) : value;
}

/// A whole number from 1 to `max_count`, or an error.
std::int64_t read_count(Value value, std::string_view role, std::int64_t max_count = INT64_MAX);

}  // namespace hopper
