#pragma once

#include <memory>

#include "sqlite/names.h"

namespace hopper {

/// Answers, from the SQL of the running statements and of the schema, what SQLite does not tell a
/// virtual table about the statement that reads it. Each answer errs toward true.
class StatementAnalyzer {
 public:
  /// `reader` is the virtual table that reads the source.
  StatementAnalyzer(sqlite3* db, TableName reader);
  StatementAnalyzer(const StatementAnalyzer&) = delete;
  StatementAnalyzer& operator=(const StatementAnalyzer&) = delete;
  ~StatementAnalyzer();

  /// Whether a running statement or trigger step that reads `reader` may write `source`: directly,
  /// through triggers or foreign keys, or by writing a table under a view. If so, the reader must
  /// take a snapshot at its first read.
  bool may_write_source(const TableName& source);

  /// Whether each such statement or step reads `reader` under one set of constant conditions, such
  /// as `WHERE key = ?1`. The snapshot then needs only the rows that those conditions select. True
  /// if there is no such statement.
  bool has_constant_conditions(const TableName& source);

  /// Whether a trigger that a running statement may fire reads `reader`.
  bool may_trigger_read();

  /// Whether an `IN (SELECT …)` in a running statement, or an OR that SQLite rewrites as an IN, may
  /// have a COLLATE clause.
  bool may_collate_subquery();

  /// Whether a running statement may have an `IN (SELECT …)`, or one with a row value on its left.
  bool may_have_in_subquery(bool is_row_value_only);

  /// Whether a running statement names a rowid, or has an OR or a RIGHT or FULL JOIN, for which
  /// SQLite reads rowids itself.
  bool may_read_rowid();

 private:
  class Analysis;

  sqlite3* db_;
  TableName reader_;
  std::unique_ptr<Analysis> analysis_;
};

}  // namespace hopper
