// A stream's measures over stored events.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "events/frame.h"
#include "events/value_dictionary.h"
#include "stream/stream_definition.h"

namespace hopper {

/// One key's cells in time order: a column of `stride` cells for each operand.
struct OperandColumns {
  std::span<const double> cells;
  std::size_t stride = 0;

  [[nodiscard]] std::span<const double> get_column(std::size_t operand_index) const {
    return cells.subspan(operand_index * stride, stride);
  }
};

/// The state that one key keeps between large overlapping windows.
struct SlidingState {
  /// The evaluators of mergeable measures read no cell past their frame, so they can slide over a
  /// column that is still growing. The other measures slide by rows.
  struct Group {
    std::unique_ptr<FrameEvaluator> evaluator;
    std::unique_ptr<RowAccumulator> accumulator;
  };

  std::vector<Group> groups;
  Frame frame;
  bool are_evaluators_started = false;  ///< Reset when the columns move.
};

/// What the keys of a stream share: the dictionary, and the evaluators for frames that do not
/// slide.
class FrameMeasures {
 public:
  /// All three outlive this.
  FrameMeasures(const StreamDefinition& definition, const Axis& axis, InterruptChecker& interrupt);

  [[nodiscard]] std::size_t get_operand_count() const { return definition_.operands.size(); }
  [[nodiscard]] std::size_t get_dictionary_size() const { return dictionary_.size(); }
  [[nodiscard]] InterruptChecker& get_interrupt_checker() const { return *context_.interrupt; }

  double pack_operand(std::size_t operand_index, Value value) {
    const InputType type = definition_.operands[operand_index].type;
    return type == InputType::kNumber ? value.nearest_real() : pack_value(type, value);
  }

  // Each writes a result for each measure, whose bytes are valid until the next call on this
  // object or change to `state`. The frame is not empty.
  void evaluate_frame(OperandColumns columns, Frame frame, std::span<Value> results);
  /// `frame` is not behind `state.frame`.
  void slide_to_frame(OperandColumns columns, Frame frame, SlidingState& state,
                      std::span<Value> results);

  /// A state whose frame is empty at `event_index`.
  std::unique_ptr<SlidingState> create_sliding_state(std::size_t event_index);

 private:
  /// The measures that share an evaluator.
  struct Group {
    const StreamMeasure* first_measure = nullptr;
    std::vector<MeasureCall> calls;
    std::vector<std::size_t> measure_indexes;
    std::vector<ResultWriter> writers;
    std::unique_ptr<FrameEvaluator> evaluator;
  };

  double pack_value(InputType type, Value value);
  [[nodiscard]] MeasureInput get_input(const Group& group, OperandColumns columns,
                                       Frame events) const;
  void slide_accumulator(RowAccumulator& accumulator, const Group& group, OperandColumns columns,
                         Frame from, Frame to);
  void unpack_results(std::span<Value> results) const;

  const StreamDefinition& definition_;
  EvaluatorContext context_;
  ValueDictionary dictionary_;
  std::vector<Group> groups_;
  std::vector<double> result_cells_;
  std::vector<std::string> result_blobs_;
};

}  // namespace hopper
