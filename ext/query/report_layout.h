// The columns of a one-pass table or a view.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "executor/computation.h"
#include "query/window_spec.h"
#include "scan/source.h"
#include "sqlite/argument_columns.h"

namespace hopper {

struct ReportColumn {
  enum class Role : std::uint8_t {
    kKey,
    kStart,
    kEnd,
    kTime,
    kStartEpoch,
    kEndEpoch,
    kMeasure,
    kInput,  ///< A rolling row's own cell.
    kArgument,
    kCommand,
  };

  SourceColumn declaration;
  Role role = Role::kKey;
  std::size_t index = 0;  ///< Of the key column, measure, input or argument.
  bool is_hidden = false;
  /// The key that it equals under the key's collation.
  std::optional<std::size_t> key_column = std::nullopt;
  bool is_time_source = false;  ///< The rows' times are read from it.

  [[nodiscard]] bool is_computed() const { return role == Role::kMeasure || role == Role::kInput; }
  bool operator==(const ReportColumn&) const = default;
};

struct ReportLayout {
  WindowSignature signature;
  std::vector<ReportColumn> columns;
  std::vector<SourceColumn> keys;
  std::vector<BoundMeasure> measures;
  ArgumentColumns arguments;
  std::size_t data_argument_count = 0;  ///< Before the durations: 1 for a series.

  void add_key_column(std::size_t key_column);
  void add_bound_columns();
  void add_measure_column(std::string name, const BoundMeasure& measure, bool is_hidden);
  /// After the last visible column.
  void add_argument_columns(std::size_t required_count);
  void add_epoch_columns();

  /// As in `CREATE TABLE`.
  [[nodiscard]] std::string format_declarations() const;
};

/// The computed columns that one scan provides.
struct ColumnSelection {
  static constexpr std::uint32_t kNotComputed = UINT32_MAX;

  /// `is_selected` has an element for each column of the layout.
  ColumnSelection(const ReportLayout& layout, std::vector<bool> is_selected);

  std::vector<bool> selected_columns;
  Projection projection;
  /// For each column of the layout, its index in `ResultBatch::columns`.
  std::vector<std::uint32_t> batch_columns;
};

}  // namespace hopper
