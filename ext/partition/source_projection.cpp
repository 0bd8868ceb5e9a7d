#include "partition/source_projection.h"

#include <algorithm>
#include <functional>

#include "support/text.h"

namespace hopper {
namespace {

constexpr std::size_t kNotSelected = SIZE_MAX;

}  // namespace

SourceProjection::SourceProjection(const Layout& layout, const Source& source, ColumnUsage usage)
    : source_(source),
      used_columns_(usage.columns),
      positions_(source.columns.size(), kNotSelected) {
  using enum Layout::Column::Role;
  for (const std::size_t group : layout.groups) add_column(group);
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    // The last bit stands for all further columns.
    if ((usage.columns >> std::min<std::size_t>(i, 63) & 1) == 0) continue;
    const Layout::Column& column = layout.columns[i];
    if (column.role == kSummary) {
      for (const std::size_t field : layout.fields) require_column(field);
    } else if (column.role == kResult) {
      require_column(layout.fields[column.index / layout.request.operations.size()]);
    } else {
      require_column(column.index);
    }
  }
  if (!usage.has_rowid) return;
  if (source.rowid_column) {
    rowid_position_ = require_column(*source.rowid_column);
  } else if (!source.rowid_name.empty()) {
    rowid_position_ = expressions_.size();
    expressions_.push_back("src." + source.rowid_name);
  }
}

void SourceProjection::add_column(std::size_t source_column) {
  positions_[source_column] = expressions_.size();
  expressions_.push_back("src." + quote_name(source_.columns[source_column].name));
}

std::size_t SourceProjection::require_column(std::size_t source_column) {
  if (positions_[source_column] == kNotSelected) add_column(source_column);
  return positions_[source_column];
}

std::optional<RowReader> SourceProjection::create_row_reader(sqlite3* db) const {
  if (source_.rowid_name.empty() || expressions_.empty()) return std::nullopt;
  // An ORDER BY would make SQLite copy each row out of a subquery.
  return RowReader(db, expressions_, std::format("FROM {} AS src NOT INDEXED", source_.table.sql()),
                   "");
}

std::string SourceProjection::format_query(const std::string& where_clause) const {
  // With fewer of its columns, a view might be read through another index and in another order.
  return std::format("SELECT {}{} FROM {} AS src{}{}",
                     expressions_.empty() ? "NULL" : join(expressions_, ", ", std::identity()),
                     source_.is_view ? ", src.*" : "", source_.table.sql(), where_clause,
                     source_.get_order_clause());
}

}  // namespace hopper
