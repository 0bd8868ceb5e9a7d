// Between SQLite's values and hopper's.
#pragma once

#include <new>
#include <span>

#include "sqlite/api.h"
#include "support/value.h"

namespace hopper {

/// Text is UTF-8 in a database of any encoding. The bytes last as long as `value` is unchanged.
[[gnu::always_inline]] inline Value read_value(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_INTEGER) return Value::integer(sqlite3_value_int64(value));
  if (type == SQLITE_FLOAT) return Value::real(sqlite3_value_double(value));
  if (type == SQLITE_NULL) return {};
  const bool text = type == SQLITE_TEXT;
  const void* data = text ? sqlite3_value_text(value) : sqlite3_value_blob(value);
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
  if (data == nullptr && (text || size > 0)) throw std::bad_alloc();
  return Value::with_bytes(text ? Value::Type::kText : Value::Type::kBlob,
                           {static_cast<const char*>(data), size});
}

inline void set_result(sqlite3_context* context, Value value) {
  if (value.is_real()) return sqlite3_result_double(context, value.as_real());
  if (value.is_integer()) return sqlite3_result_int64(context, value.as_integer());
  if (value.is_null()) return sqlite3_result_null(context);
  const std::string_view bytes = value.bytes();
  if (!value.is_text()) {
    return sqlite3_result_blob64(context, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
  }
  sqlite3_result_text64(context, bytes.data(), bytes.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

/// The arguments of a call.
class Arguments {
 public:
  Arguments(int count, sqlite3_value** values) : values_(values, static_cast<std::size_t>(count)) {}

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[gnu::always_inline]] Value operator[](std::size_t i) const { return read_value(values_[i]); }
  [[nodiscard]] sqlite3_value* get_raw_value(std::size_t i) const { return values_[i]; }

  [[nodiscard]] Arguments first(std::size_t count) const {
    return {static_cast<int>(count), values_.data()};
  }

  /// Those from `first` on.
  [[nodiscard]] Arguments subspan(std::size_t first) const {
    return {static_cast<int>(size() - first), values_.data() + first};
  }

 private:
  std::span<sqlite3_value*> values_;
};

}  // namespace hopper
