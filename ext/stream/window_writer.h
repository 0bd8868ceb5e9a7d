#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sqlite/names.h"
#include "sqlite/statement.h"
#include "stream/open_windows.h"
#include "stream/retention.h"

namespace hopper {

/// An INSERT with a parameter for each column.
std::string format_insert(const TableName& table, std::span<const ColumnDeclaration> columns);

/// Writes the rows of closing windows to NAME_windows, with rowids that only rise.
class WindowWriter {
 public:
  /// `definition` outlives the writer.
  WindowWriter(sqlite3* db, const TableName& stream, const StreamDefinition& definition);

  /// Computes the first few rows of the closing `windows`, and returns whether `write_rows` can
  /// then fail only with an error for which SQLite undoes the whole statement, such as a full disk.
  /// That spares the statement journal, which costs more than the rows where each event closes a
  /// window of its own key.
  bool stage_rows(OpenWindows& windows);

  /// Writes the staged rows and the remaining ones, and applies retention. Their rowids are above
  /// `last_rowid`; returns the highest.
  std::int64_t write_rows(OpenWindows& windows, const Timeline& timeline, std::int64_t last_rowid);

  /// The table may have been changed by a rollback or by another connection.
  void invalidate_cached_rows() noexcept {
    if (retention_) retention_->invalidate_cached_ends();
  }

  /// Finalizes the statements that may hold triggers. A trigger can name this stream, and SQLite
  /// cannot close a connection while a table's own statement refers to it.
  void release_triggers() noexcept;

  void finalize_statements() noexcept;

 private:
  struct StagedRow {
    std::string encoded_values;
    Ticks end = 0;
  };

  void prepare_statements(const Timeline& timeline);
  /// Also notices a change of the schema.
  std::int64_t read_max_rowid();
  [[nodiscard]] bool query_is_unconstrained() const;
  void write_row(std::span<const Value> values, Ticks end);

  sqlite3* db_;
  TableName table_;
  const StreamDefinition& definition_;
  std::optional<Statement> insert_;
  std::optional<Statement> select_max_rowid_;  // Absent for a table without rowids.
  std::optional<Retention> retention_;
  // No trigger or constraint can fail a write. Valid while the statements are not prepared again.
  bool is_unconstrained_ = false;
  bool is_check_pending_ = false;
  int checked_prepare_count_ = -1;

  std::vector<StagedRow> staged_rows_;
  std::size_t staged_count_ = 0;
  bool is_max_rowid_current_ = false;
  std::int64_t max_rowid_ = 0;   // In the table.
  std::int64_t last_rowid_ = 0;  // Including deleted rows.
  Window written_ends_;
  ValueEncoder encoder_;
  std::vector<Value> parameters_;
};

}  // namespace hopper
