// Names in SQL text and in the schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sqlite/api.h"

namespace hopper {

/// A name as SQL, whatever it holds.
std::string quote_name(std::string_view name);

/// The length of the quoted name or string that `text` starts with, or 0.
std::size_t get_quoted_length(std::string_view text);

/// `text` without its SQL quotes, if it is all one quoted name or string.
std::string unquote(std::string_view text);

/// Splits off the trimmed text before the first `separator` that is not inside a quoted name.
/// `separator` is consumed too; `rest` is left without a value if there was none.
std::string_view take_until_separator(std::optional<std::string_view>& rest, char separator);

struct TableName {
  std::string schema;
  std::string name;

  [[nodiscard]] std::string sql() const { return quote_name(schema) + "." + quote_name(name); }
  bool operator==(const TableName&) const = default;
};

enum class TableKind : std::uint8_t { kMissing, kOrdinary, kView, kVirtual };

/// Nested statements count as the application's own, which may use any virtual table. So a name
/// from a database file is read only after this has shown it to be a table or a view.
TableKind get_table_kind(sqlite3* db, const TableName& table);

/// The CREATE statement of a table or view, or nothing if there is none.
std::optional<std::string> get_table_sql(sqlite3* db, const TableName& table);

}  // namespace hopper
