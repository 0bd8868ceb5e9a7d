#pragma once

#include <compare>
#include <cstdint>

#include "support/value.h"

namespace hopper {

/// A value as a group's key. Keys are equal and ordered as in SQLite under BINARY collation: NULL,
/// then numbers by value (1 equals 1.0), then text, then blobs.
std::weak_ordering compare_keys(Value a, Value b);

/// One of the values that equal `key`: the same one for all of them.
[[gnu::always_inline]] inline Value canonicalize_key(Value key) {
  if (!key.is_real() || !is_exact_integer(key.as_real())) return key;
  return Value::integer(static_cast<std::int64_t>(key.as_real()));
}

}  // namespace hopper
