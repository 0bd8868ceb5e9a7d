// Virtual tables from C++ classes. Any method that is not `noexcept` may throw.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sqlite/api.h"
#include "sqlite/values.h"
#include "support/text.h"

namespace hopper {

class Cursor : public sqlite3_vtab_cursor {
 public:
  Cursor() : sqlite3_vtab_cursor{} {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  virtual ~Cursor() = default;

  /// xFilter, before the first row. `plan` and `plan_text` come from `Table::plan_scan`.
  virtual void start_scan(int plan, const char* plan_text, Arguments arguments) = 0;

  /// Moves to the next row, if there is one.
  virtual bool next() = 0;

  /// The bytes must stay valid until the next call on this cursor.
  virtual Value get_column(std::size_t index) = 0;

  /// xColumn, for a cursor that has a faster way than through a `Value`.
  virtual void write_column(sqlite3_context* context, std::size_t index) {
    set_result(context, get_column(index));
  }

  /// Identifies a row of the table, whichever plan found it.
  [[nodiscard]] virtual std::int64_t get_rowid() const { return row_number; }

  // Maintained by the adapter.
  bool at_end = true;
  std::int64_t row_number = 0;  ///< Of the current row in this scan, from 1.
};

class Table : public sqlite3_vtab {
 public:
  Table() : sqlite3_vtab{} {}
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() { sqlite3_free(zErrMsg); }

  /// The columns, as in `CREATE TABLE`.
  [[nodiscard]] virtual std::string get_column_declarations() const = 0;

  /// xBestIndex. False if the usable constraints allow no plan.
  virtual bool plan_scan(sqlite3_index_info& info) = 0;

  virtual std::unique_ptr<Cursor> open_cursor() = 0;

  /// xDestroy and xRename, for the objects that the table owns in the database.
  virtual void drop_table() {}
  virtual void rename_table(const std::string& /*new_name*/) {}

  /// xIntegrity, from SQLite 3.44 on: a description of the corruption, if there is any.
  virtual std::optional<std::string> check_integrity(bool /*is_quick_check*/) {
    return std::nullopt;
  }

  // A constructor may set these.
  std::string error_prefix;  ///< Of each error message. If left empty, the module's name.
  bool is_innocuous = true;  ///< Views and triggers may use it under `trusted_schema=OFF`.

  sqlite3* connection = nullptr;  ///< Set by the adapter after construction.
};

/// Whether the query has an ORDER BY that the rows already satisfy. `is_ascending(term, column)`
/// says whether the column ascends among rows that are equal in the terms before, counted from 0.
template <class IsAscending>
bool is_order_satisfied(const sqlite3_index_info& info, IsAscending is_ascending) {
  for (int term = 0; term < info.nOrderBy; ++term) {
    const auto [column, descending] = info.aOrderBy[term];
    if (column < 0 || descending != 0 ||
        !is_ascending(static_cast<std::size_t>(term), static_cast<std::size_t>(column))) {
      return false;
    }
  }
  return info.nOrderBy > 0;
}

/// The statement's `OR …` clause.
enum class ConflictMode : std::uint8_t { kRollback = 1, kIgnore, kFail, kAbort, kReplace };

/// Thrown by `update_row` before it has changed anything. SQLite then applies the conflict mode:
/// OR IGNORE skips the row and OR FAIL keeps the rows before it. No other error is ever skipped.
class ConstraintError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A table with xUpdate. One that buffers writes also overrides the transaction callbacks.
/// No callback changes `last_insert_rowid()`, whatever it inserts.
class WritableTable : public Table {
 public:
  /// xUpdate: the old rowid, then for INSERT and UPDATE the new rowid and the columns.
  virtual void update_row(Arguments arguments) = 0;

  // Savepoints are numbered from 0, outermost first.
  virtual void prepare_commit() {}
  virtual void end_transaction(bool /*committed*/) noexcept {}
  virtual void open_savepoint(int /*number*/) {}
  virtual void release_savepoint(int /*number*/) {}
  virtual void roll_back_to(int /*number*/) noexcept {}

  /// Valid only inside `update_row`.
  [[nodiscard]] ConflictMode get_conflict_mode() const {
    return static_cast<ConflictMode>(sqlite3_vtab_on_conflict(connection));
  }
};

/// The parts of `CREATE VIRTUAL TABLE schema.name USING module(arguments…)`.
struct TableDefinition {
  sqlite3* db = nullptr;
  std::string schema;
  std::string name;
  std::vector<std::string> arguments;
  bool is_new = false;
  /// State that the module's tables on one connection share.
  std::shared_ptr<void>* shared = nullptr;
};

/// xShadowName for a module whose table NAME owns NAME_suffix for each of `kSuffixes`, a constant
/// array of `std::string_view`.
template <const auto& kSuffixes>
int match_shadow_suffix(const char* suffix) {
  const auto matches = [suffix](std::string_view own) { return equals_ignoring_case(own, suffix); };
  return std::ranges::any_of(kSuffixes, matches) ? 1 : 0;
}

struct Module {
  enum class Kind : std::uint8_t {
    kFunction,  ///< Eponymous: used by its name, with no CREATE.
    kReadOnly,
    kWritable,  ///< Its tables are WritableTable.
  };

  const char* name;
  Kind kind;
  std::unique_ptr<Table> (*connect)(const TableDefinition& definition);
  int (*is_shadow_suffix)(const char* suffix) = nullptr;  ///< A `match_shadow_suffix`.
};

/// `module` lives as long as the process.
void register_module(sqlite3* db, const Module& module);

}  // namespace hopper
