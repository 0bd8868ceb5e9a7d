#pragma once

#include <cstdint>

#include "partition/results.h"

namespace hopper {

/// A snapshot, and what has been derived from it so far.
struct GroupedRows {
  GroupedRows(std::size_t width, KeyOrder& order, InterruptChecker& interrupt)
      : snapshot(width, order, interrupt) {}

  Snapshot snapshot;
  ResultCache results;
};

/// Where a row is in a snapshot.
struct RowLocation {
  RowStore::RowAddress address;
  std::uint32_t rank;
  std::uint32_t index_in_group;
};

/// Reads the table's columns from a snapshot, one row at a time.
class PartitionRowReader {
 public:
  PartitionRowReader(const Layout& layout, const SourceProjection& projection,
                     InterruptChecker& interrupt)
      : layout_(layout), projection_(projection), results_(layout, projection, interrupt) {}

  /// Moves before the group's first row.
  void start_group(GroupedRows& rows, std::uint32_t rank) {
    grouped_rows_ = &rows;
    rank_ = rank;
    next_index_ = 0;
    rows_.start_group(rows.snapshot, rank);
    results_.move_to_group(rows.snapshot, rows.results, rank);
  }

  /// Moves to the group's next row, if there is one.
  bool next() {
    ++next_index_;
    return rows_.next();
  }

  void move_to_row(GroupedRows& rows, const RowLocation& location);

  [[nodiscard]] RowLocation get_location() const {
    return {rows_.get_address(), rank_, next_index_ - 1};
  }

  /// `index` is into `Layout::columns`.
  Value get_column(std::size_t index) {
    using enum Layout::Column::Role;
    const Layout::Column& column = layout_.columns[index];
    if (column.role == kResult) return results_.get_result(column.index);
    if (column.role == kSummary) return results_.get_summary();
    const Value value = rows_[projection_.get_position(column.index)];
    return column.role == kCopy ? value : convert_to_real(value, column.index);
  }

  /// The source's rowid. If it has none, the row's number in the snapshot, from 1.
  [[nodiscard]] std::int64_t get_rowid() const;

 private:
  [[nodiscard]] Value convert_to_real(Value value, std::size_t source_column) const;

  const Layout& layout_;
  const SourceProjection& projection_;
  GroupResults results_;
  Snapshot::Rows rows_;
  GroupedRows* grouped_rows_ = nullptr;
  std::uint32_t rank_ = 0;
  std::uint32_t next_index_ = 0;
};

}  // namespace hopper
