// A view's expressions are stored in an ordinary SQL view, NAME_hopper_source. SQLite then applies
// `trusted_schema` to them and rewrites them in ALTER TABLE, and hopper's queries need only names.
//
// Its columns are part of what a database stores:
//
//   hopper time, hopper key K, hopper input M.I, hopper filter M
//       an expression, named after its first use; K, M and I count from 1
//   hopper rowid, or hopper order N [desc]
//       the order of a table's rows
//   the source's own columns
//       only for a rolling view
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scan/source.h"
#include "view/view_definition.h"

namespace hopper {

/// Maps each distinct expression of a definition to its column.
class ExpressionColumns {
 public:
  struct Column {
    const Expression* expression;
    std::string name;
  };

  /// The definition outlives this object.
  explicit ExpressionColumns(const ViewDefinition& definition);

  [[nodiscard]] const std::vector<Column>& get_columns() const { return columns_; }
  [[nodiscard]] const std::string& get_name(const Expression& expression) const {
    return columns_[indexes_.at(expression.sql)].name;
  }

 private:
  void add(const Expression& expression, std::string name);

  std::vector<Column> columns_;
  std::map<std::string, std::size_t> indexes_;
};

TableName get_source_view_name(const TableName& view);

/// The CREATE VIEW statement. An error if an expression is not valid over a row of `source`.
std::string format_source_view(sqlite3* db, const TableName& view, const Source& source,
                               const ViewDefinition& definition);
void rename_source_view(sqlite3* db, const TableName& view, const std::string& new_name);
void drop_source_view(sqlite3* db, const TableName& view);

/// The source view as the schema has it now.
class SourceView {
 public:
  SourceView(sqlite3* db, const TableName& view);

  [[nodiscard]] const TableName& get_name() const { return name_; }
  [[nodiscard]] const std::string& get_sql() const { return sql_; }
  /// The table or view that it reads.
  [[nodiscard]] const TableName& get_source_name() const { return source_name_; }

  [[nodiscard]] const SourceColumn& get_column(const std::string& name) const;
  [[nodiscard]] std::span<const SourceColumn> get_source_columns() const {
    return std::span(columns_).subspan(own_column_count_);
  }

  /// Whether the expression column `name` is just the source's `source_column`.
  [[nodiscard]] bool is_copy_of(const std::string& name, const SourceColumn& source_column) const;

  /// As in `EventQuery`.
  [[nodiscard]] std::string format_rowid() const;
  [[nodiscard]] std::string format_order_clause() const;

 private:
  void parse_sql();

  TableName name_;
  std::string sql_;
  TableName source_name_;
  std::vector<SourceColumn> columns_;
  std::size_t own_column_count_ = 0;
  std::map<std::string, std::string> copied_columns_;
};

}  // namespace hopper
