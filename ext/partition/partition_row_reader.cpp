#include "partition/partition_row_reader.h"

#include "arguments/number.h"

namespace hopper {

void PartitionRowReader::move_to_row(GroupedRows& rows, const RowLocation& location) {
  start_group(rows, location.rank);
  rows_.seek(location.address);
  next_index_ = location.index_in_group;
  next();
}

std::int64_t PartitionRowReader::get_rowid() const {
  if (const auto position = projection_.get_rowid_position()) return rows_[*position].as_integer();
  return static_cast<std::int64_t>(grouped_rows_->snapshot.get_group_offset(rank_) + next_index_);
}

Value PartitionRowReader::convert_to_real(Value value, std::size_t source_column) const {
  return Value::real(read_number(value, layout_.source_columns[source_column].name).nearest_real());
}

}  // namespace hopper
