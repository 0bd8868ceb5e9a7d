// The arguments of a stream's CREATE VIRTUAL TABLE, and the columns that follow from them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arguments/number.h"
#include "arguments/options.h"
#include "measure/measure.h"

namespace hopper {

enum class StreamKind : std::uint8_t { kHopping, kTumbling, kCumulative, kSession };

/// By `StreamKind`.
constexpr std::array kStreamModuleNames{"hopping_stream", "tumbling_stream", "cumulative_stream",
                                        "session_stream"};

/// A column of NAME that measures read.
struct StreamInput {
  std::size_t column_index = 0;
  bool holds_sketches = false;
};

/// An input as one or more measures read it.
struct Operand {
  std::size_t input_index = 0;
  InputType type = InputType::kNumber;

  bool operator==(const Operand&) const = default;
};

struct StreamMeasure {
  std::string name;
  MeasureCall call;
  std::array<std::size_t, kMaxMeasureInputs> operand_indexes{};

  [[nodiscard]] std::size_t get_operand_count() const {
    return call.definition->input_types.size();
  }
  [[nodiscard]] bool is_mergeable() const {
    return call.definition->create_partial_aggregate != nullptr;
  }
};

struct ColumnDeclaration {
  std::string name;
  std::string_view type;

  [[nodiscard]] std::string format_sql() const;
};

/// The declarations with commas between them, as in CREATE TABLE.
std::string format_column_list(std::span<const ColumnDeclaration> columns);

/// Immutable after construction.
struct StreamDefinition {
  /// `arguments` are as CREATE VIRTUAL TABLE has them. `Timeline` checks the durations and options.
  StreamDefinition(StreamKind stream_kind, std::span<const std::string> arguments);

  /// For a stream that exists already, whose durations an earlier release may have accepted.
  static StreamDefinition parse_stored(StreamKind stream_kind,
                                       std::span<const std::string> arguments);

  [[nodiscard]] std::string_view get_usage() const;
  /// The result refers to `options`.
  [[nodiscard]] Options parse_options() const;

  [[nodiscard]] std::vector<ColumnDeclaration> list_window_columns() const;
  [[nodiscard]] std::vector<ColumnDeclaration> list_reject_columns() const;

  /// Whether a key gets an empty row in the window after its last event.
  [[nodiscard]] bool writes_empty_rows() const { return kind <= StreamKind::kTumbling; }

  /// Whether events expire roughly in the order of their arrival, and the watermark alone tells
  /// which have. An insert then needs no cache, and the buffer table no checkpoints.
  [[nodiscard]] bool expires_in_order() const {
    return kind != StreamKind::kSession && !has_key_watermarks && !stores_partials;
  }

  /// Fills `operand_values`. An error if an input that must be a number is not.
  void read_operands(std::span<const Value> input_values, std::span<Value> operand_values) const {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const auto [input_index, type] = operands[i];
      const Value value = input_values[input_index];
      operand_values[i] = type == InputType::kNumber
                              ? read_number(value, column_names[inputs[input_index].column_index])
                              : value;
    }
  }

  StreamKind kind;
  std::vector<std::string> durations;
  std::vector<std::string> options;

  /// No measures and no `group_by`: the columns are time, value and key, and `stats=` applies.
  bool has_single_value = false;
  bool has_key_watermarks = false;
  bool stores_partials = false;

  std::vector<std::string> column_names{"time"};  ///< The visible columns of NAME.
  std::vector<std::size_t> key_column_indexes;
  std::vector<std::string> key_names;  ///< In NAME_windows.
  std::vector<StreamInput> inputs;
  std::vector<Operand> operands;
  std::vector<StreamMeasure> measures;
};

}  // namespace hopper
