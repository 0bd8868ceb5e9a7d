#include "sqlite/names.h"

#include <algorithm>

#include "sqlite/statement.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

template <class Visit>
void visit_table_sql(sqlite3* db, const TableName& table, Visit visit) {
  Statement(db, std::format("SELECT sql FROM {} WHERE name = ?1 COLLATE NOCASE AND type COLLATE "
                            "NOCASE IN ('table', 'view')",
                            TableName{table.schema, "sqlite_master"}.sql()))
      .query({Value::text(table.name)},
             [&visit](const Statement& row) { visit(row[0].is_text() ? row[0].bytes() : ""); });
}

}  // namespace

std::string quote_name(std::string_view name) {
  std::string sql = "\"";
  for (const char c : name) sql.append(c == '"' ? 2 : 1, c);
  return sql + '"';
}

std::size_t get_quoted_length(std::string_view text) {
  if (text.find_first_of("'\"`[") != 0) return 0;
  const char closing = text[0] == '[' ? ']' : text[0];
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] != closing) continue;
    ++i;
    if (i == text.size() || text[i] != closing || closing == ']') return i;
  }
  return 0;
}

std::string unquote(std::string_view text) {
  if (text.empty() || get_quoted_length(text) != text.size()) return std::string(text);
  std::string bare;
  for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == text.back() ? 2 : 1) bare += text[i];
  return bare;
}

std::string_view take_until_separator(std::optional<std::string_view>& rest, char separator) {
  const std::string_view text = rest.value_or("");
  bool at_name = true;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == separator) {
      rest = text.substr(i + 1);
      return trim(text.substr(0, i));
    }
    if (at_name) i += std::max<std::size_t>(get_quoted_length(text.substr(i)), 1) - 1;
    at_name = text[i] == ':' || (at_name && is_space(text[i]));
  }
  rest.reset();
  return trim(text);
}

TableKind get_table_kind(sqlite3* db, const TableName& table) {
  TableKind kind = TableKind::kMissing;
  // SQLite determines the kind from the SQL, and normalizes its first keywords.
  visit_table_sql(db, table, [&kind](std::string_view sql) {
    if (kind == TableKind::kVirtual) return;
    kind = starts_with_ignoring_case(sql, "CREATE TABLE ")  ? TableKind::kOrdinary
           : starts_with_ignoring_case(sql, "CREATE VIEW ") ? TableKind::kView
                                                            : TableKind::kVirtual;
  });
  return kind;
}

std::optional<std::string> get_table_sql(sqlite3* db, const TableName& table) {
  std::optional<std::string> sql;
  visit_table_sql(db, table, [&sql](std::string_view text) { sql = text; });
  return sql;
}

}  // namespace hopper
