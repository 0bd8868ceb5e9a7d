#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "partition/layout.h"
#include "scan/row_reader.h"

namespace hopper {

/// What a statement reads of the table.
struct ColumnUsage {
  std::uint64_t columns = 0;  ///< SQLite's mask.
  bool has_rowid = false;
};

/// The source columns that a statement needs, as a snapshot's rows hold them: the groups first.
class SourceProjection {
 public:
  SourceProjection(const Layout& layout, const Source& source, ColumnUsage usage);

  [[nodiscard]] bool covers(std::uint64_t used_columns) const {
    return (used_columns & ~used_columns_) == 0;
  }

  [[nodiscard]] std::size_t get_width() const { return expressions_.size(); }

  /// The index in a row of a source column that the statement needs.
  [[nodiscard]] std::size_t get_position(std::size_t source_column) const {
    return positions_[source_column];
  }

  /// Nothing if the source has no rowid, or the statement does not read it.
  [[nodiscard]] std::optional<std::size_t> get_rowid_position() const { return rowid_position_; }

  /// `where_clause` is empty or has a leading space, and calls the source `src`.
  [[nodiscard]] std::string format_query(const std::string& where_clause) const;

  /// A faster reader of all rows, in rowid order. Nothing if the source has no rowid.
  [[nodiscard]] std::optional<RowReader> create_row_reader(sqlite3* db) const;

 private:
  void add_column(std::size_t source_column);
  std::size_t require_column(std::size_t source_column);

  const Source& source_;
  std::uint64_t used_columns_;
  std::vector<std::string> expressions_;
  std::vector<std::size_t> positions_;
  std::optional<std::size_t> rowid_position_;
};

}  // namespace hopper
