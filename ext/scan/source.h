#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sqlite/names.h"
#include "sqlite/statement.h"

namespace hopper {

struct SourceColumn {
  std::string name;
  /// The declared type that gives its affinity: INTEGER, REAL, NUMERIC, TEXT or empty.
  std::string_view type;
  std::string collation = "BINARY";

  [[nodiscard]] bool is_numeric() const { return !type.empty() && type != "TEXT"; }
  bool operator==(const SourceColumn&) const = default;
};

struct PrimaryKeyTerm {
  std::size_t column = 0;  ///< An index into `Source::columns`.
  std::string collation;
  bool is_descending = false;
};

/// The attached databases, in the order that SQLite searches them.
std::vector<std::string> list_attached_schemas(sqlite3* db);

/// Resolves `written`, a name or `schema.name` with any quotes, as a view in `home_schema` would.
/// An error if there is no such table or view.
TableName resolve_source_name(sqlite3* db, const std::string& home_schema,
                              std::string_view written);

/// The current schema of a table or view that hopper reads. Needs no pragma and reads no row.
struct Source {
  /// A virtual or missing table is an error.
  Source(sqlite3* db, TableName name);
  Source(sqlite3* db, const std::string& home_schema, std::string_view written)
      : Source(db, resolve_source_name(db, home_schema, written)) {}

  /// The ORDER BY clause, with a leading space, that gives a query over the alias `src` the table's
  /// own order, whichever index it uses. Empty if there is none.
  [[nodiscard]] std::string get_order_clause() const;

  /// The column of that name in any letter case, or else one with spaces around it, as in a CSV
  /// header. Null if there is none.
  [[nodiscard]] const SourceColumn* find_named_column(std::string_view name) const;

  /// Like `rowid_name`, but the name that a column added later is least likely to hide.
  [[nodiscard]] std::string get_stable_rowid_name() const;

  TableName table;
  bool is_view = false;
  std::vector<SourceColumn> columns;
  /// SQL for the rowid. Empty for a view, WITHOUT ROWID, or if columns hide all three names.
  std::string rowid_name;
  /// The INTEGER PRIMARY KEY, which is an alias of the rowid.
  std::optional<std::size_t> rowid_column;
  /// Of a WITHOUT ROWID table only.
  std::vector<PrimaryKeyTerm> primary_key;
};

/// Tells cheaply when what was derived from the schema of one database may be stale.
class SchemaMonitor {
 public:
  SchemaMonitor(sqlite3* db, const std::string& schema);

  /// Whether SQLite has expired its statements since the last call, or since construction.
  bool poll_change();

 private:
  Statement probe_;
};

}  // namespace hopper
