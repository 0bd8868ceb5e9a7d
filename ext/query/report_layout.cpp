#include "query/report_layout.h"

#include <utility>

#include "measure/registry.h"
#include "support/text.h"

namespace hopper {

using enum ReportColumn::Role;

void ReportLayout::add_key_column(std::size_t key_column) {
  columns.push_back({.declaration = keys[key_column],
                     .role = kKey,
                     .index = key_column,
                     .key_column = key_column});
}

// Bounds have no affinity or collation, so that a join to text times can use their index.
void ReportLayout::add_bound_columns() {
  columns.push_back({.declaration = {"window_start", ""}, .role = kStart});
  columns.push_back({.declaration = {"window_end", ""}, .role = kEnd});
}

void ReportLayout::add_measure_column(std::string name, const BoundMeasure& measure,
                                      bool is_hidden) {
  columns.push_back(
      {.declaration = {std::move(name), get_sql_type(measure.call.definition->result_type)},
       .role = kMeasure,
       .index = measures.size(),
       .is_hidden = is_hidden});
  measures.push_back(measure);
}

void ReportLayout::add_argument_columns(std::size_t required_count) {
  arguments = {.usage = signature.usage,
               .first_column = columns.size(),
               .required_count = required_count,
               .count = data_argument_count + signature.get_duration_count() +
                        ArgumentColumns::kMaxOptionCount};
  for (std::size_t i = 0; i < arguments.count; ++i) {
    columns.push_back({{ArgumentColumns::get_name(i), ""}, kArgument, i, true});
  }
}

void ReportLayout::add_epoch_columns() {
  columns.push_back({{"start_epoch", "NUMERIC"}, kStartEpoch, 0, true});
  columns.push_back({{"end_epoch", "NUMERIC"}, kEndEpoch, 0, true});
}

std::string ReportLayout::format_declarations() const {
  return join(columns, ", ", [](const ReportColumn& column) {
    const auto& [name, type, collation] = column.declaration;
    // HIDDEN alone would be a type name with NUMERIC affinity.
    return std::format("{} {}{}{}", quote_name(name),
                       type.empty() && column.is_hidden ? "BLOB" : type,
                       column.is_hidden ? " HIDDEN" : "",
                       collation == "BINARY" ? "" : " COLLATE " + quote_name(collation));
  });
}

ColumnSelection::ColumnSelection(const ReportLayout& layout, std::vector<bool> is_selected)
    : selected_columns(std::move(is_selected)), batch_columns(layout.columns.size(), kNotComputed) {
  for (const ReportColumn::Role role : {kMeasure, kInput}) {
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
      const ReportColumn& column = layout.columns[i];
      if (!selected_columns[i]) continue;
      if (column.role == kStartEpoch || column.role == kEndEpoch) {
        projection.needs_frame_windows = layout.signature.kind == WindowKind::kRolling;
      }
      if (column.role != role) continue;
      batch_columns[i] = static_cast<std::uint32_t>(projection.get_column_count());
      if (role == kMeasure) {
        projection.measures.push_back(layout.measures[column.index]);
      } else {
        projection.copied_inputs.push_back(column.index);
      }
    }
  }
}

}  // namespace hopper
