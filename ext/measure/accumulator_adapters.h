// Derives the three forms of a measure from one accumulator class.
//
//   class Example {
//    public:
//     static constexpr std::array kInputTypes{InputType::kNumber};
//     template <Change kChange> void apply(Value x);  // One parameter for each input; may be NULL.
//     void clear();
//     Value get_result(const MeasureCall& call);      // Or `double`, with NaN for NULL.
//   };
//   constexpr std::array kMeasures{define_measure<Example>({.name = "f", .signature = "f(x)"})};
//
// Calls of one class share one state, so `get_result` selects by `call.definition->variant` and
// `call.parameters`. Optional members:
//
//   explicit Example(InterruptChecker&);
//   // Replaces `apply` in the evaluator: reads a range of events directly from the columns.
//   template <Change kChange> void apply_events(const MeasureInput& input, Frame events);
//   // Replaces `apply` for a batch of new rows of one number each.
//   void add_numbers(std::span<const double> numbers);
//   // Replaces `get_result` in the evaluator. Required for `ResultType::kInputValue`.
//   PackedValue get_packed_result(const MeasureCall& call);
//   // Rows cannot be removed: the evaluator restarts instead, and `remove_row` is an error.
//   static constexpr bool kIsAppendOnly = true;
//   // These three add a `PartialAggregate`, whose events come in any order.
//   void merge(const Example& other);
//   void serialize(std::string& bytes) const;
//   void deserialize(ByteReader& reader);
#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "measure/measure.h"
#include "numeric/exact_sum.h"
#include "support/error.h"

namespace hopper {

template <class Accumulator>
concept AppendOnlyAccumulator = Accumulator::kIsAppendOnly;

template <class Accumulator>
concept MergeableAccumulator =
    requires(Accumulator& target, const Accumulator& source) { target.merge(source); };

template <class Accumulator>
Accumulator create_accumulator(InterruptChecker& interrupt) {
  if constexpr (std::is_constructible_v<Accumulator, InterruptChecker&>) {
    return Accumulator(interrupt);
  } else {
    return Accumulator();
  }
}

/// Calls `accumulator.apply` with `get_input(i)` for each input i.
template <Change kChange, class Accumulator, class GetInput>
[[gnu::always_inline]] inline void apply_inputs(Accumulator& accumulator,
                                                [[maybe_unused]] GetInput get_input) {
  if constexpr (Accumulator::kInputTypes.empty()) {
    accumulator.template apply<kChange>();
  } else if constexpr (Accumulator::kInputTypes.size() == 1) {
    accumulator.template apply<kChange>(get_input(0));
  } else {
    accumulator.template apply<kChange>(get_input(0), get_input(1));
  }
}

inline Value to_result_value(Value result) { return result; }
inline Value to_result_value(double result) { return Value::real(result); }

/// Slides the accumulator from frame to frame, or restarts it where that takes fewer changes or the
/// frame moves backwards.
template <class Accumulator>
class AccumulatorEvaluator final : public FrameEvaluator {
 public:
  AccumulatorEvaluator(std::span<const MeasureCall> calls, const EvaluatorContext& context)
      : calls_(calls.begin(), calls.end()),
        interrupt_(*context.interrupt),
        accumulator_(create_accumulator<Accumulator>(interrupt_)) {}

  void start_key(const MeasureInput& input) override {
    input_ = input;
    is_state_valid_ = false;
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      if (row > 0 && batch.frames[row] == frame_) {
        for (const ResultWriter& writer : results) writer.cells[row] = writer.cells[row - 1];
        continue;
      }
      move_to_frame(batch.frames[row]);
      for (std::size_t i = 0; i < calls_.size(); ++i) write_result(calls_[i], results[i], row);
    }
  }

 private:
  void move_to_frame(Frame next) {
    const bool can_slide = AppendOnlyAccumulator<Accumulator>
                               ? next.begin == frame_.begin && next.end >= frame_.end
                               : frame_.slides_to(next);
    // The state is invalid until the changes are complete, in case they are interrupted.
    if (!std::exchange(is_state_valid_, false) || !can_slide) {
      accumulator_.clear();
      frame_ = {next.begin, next.begin};
    }
    if constexpr (!AppendOnlyAccumulator<Accumulator>) {
      apply_range<Change::kRemove>(frame_.begin, next.begin);
    }
    apply_range<Change::kAdd>(frame_.end, next.end);
    frame_ = next;
    is_state_valid_ = true;
  }

  template <Change kChange>
  void apply_range(std::size_t begin, std::size_t end) {
    interrupt_.for_each_slice(begin, end, [&](std::size_t first, std::size_t last) {
      if constexpr (requires { accumulator_.template apply_events<kChange>(input_, Frame{}); }) {
        accumulator_.template apply_events<kChange>(input_, Frame{first, last});
      } else {
        for (std::size_t event = first; event < last; ++event) {
          apply_inputs<kChange>(accumulator_, [&](std::size_t column) {
            const double cell = input_.columns[column][event];
            return Accumulator::kInputTypes[column] == InputType::kNumber
                       ? Value::real(cell)
                       : input_.dictionary->unpack(PackedValue(cell));
          });
        }
      }
    });
  }

  void write_result(const MeasureCall& call, const ResultWriter& writer, std::size_t row) {
    if constexpr (requires { accumulator_.get_packed_result(call); }) {
      writer.cells[row] = accumulator_.get_packed_result(call).to_cell();
    } else {
      const Value result = to_result_value(accumulator_.get_result(call));
      if (result.is_integer()) {
        writer.set_count(row, static_cast<std::uint64_t>(result.as_integer()));
      } else if (result.has_bytes()) {
        writer.set_blob(row, std::string(result.bytes()));
      } else {
        writer.cells[row] = result.is_null() ? kNullCell : result.as_real();
      }
    }
  }

  std::vector<MeasureCall> calls_;
  InterruptChecker& interrupt_;
  Accumulator accumulator_;
  MeasureInput input_;
  Frame frame_;
  bool is_state_valid_ = false;
};

template <class Accumulator>
class RowAccumulatorAdapter final : public RowAccumulator {
 public:
  RowAccumulatorAdapter(const MeasureCall& /*call*/, InterruptChecker& interrupt)
      : accumulator_(create_accumulator<Accumulator>(interrupt)) {}

  void add_row(std::span<const Value> inputs) override {
    apply_inputs<Change::kAdd>(accumulator_, [&](std::size_t i) { return inputs[i]; });
  }

  void add_numbers([[maybe_unused]] std::span<const double> numbers) override {
    if constexpr (requires { accumulator_.add_numbers(numbers); }) {
      if (numbers.size() == 1) return add_row(std::array{Value::real(numbers[0])});
      accumulator_.add_numbers(numbers);
    } else if constexpr (Accumulator::kInputTypes.size() == 1) {
      RowAccumulator::add_numbers(numbers);
    } else {
      throw std::logic_error("add_numbers requires a measure with one input");
    }
  }

  void remove_row([[maybe_unused]] std::span<const Value> inputs) override {
    if constexpr (AppendOnlyAccumulator<Accumulator>) {
      fail("rows cannot be removed from the frame; start it at UNBOUNDED PRECEDING");
    } else {
      apply_inputs<Change::kRemove>(accumulator_, [&](std::size_t i) { return inputs[i]; });
    }
  }

  Value get_result(const MeasureCall& call) override {
    return to_result_value(accumulator_.get_result(call));
  }

 private:
  Accumulator accumulator_;
};

template <class Accumulator>
class PartialAggregateAdapter final : public PartialAggregate {
 public:
  explicit PartialAggregateAdapter(MeasureCall call) : call_(std::move(call)) {}

  // Numbers are rounded to REAL as in a column, so that a stream has the bits of a view.
  void add_event(Ticks /*time*/, std::span<const Value> inputs) override {
    apply_inputs<Change::kAdd>(accumulator_, [&](std::size_t i) {
      const bool is_number = Accumulator::kInputTypes[i] == InputType::kNumber;
      return is_number ? Value::real(inputs[i].nearest_real()) : inputs[i];
    });
  }

  void merge(const PartialAggregate& other) override {
    accumulator_.merge(static_cast<const PartialAggregateAdapter&>(other).accumulator_);
  }

  void clear() override { accumulator_.clear(); }
  void serialize(std::string& bytes) const override { accumulator_.serialize(bytes); }
  void deserialize(ByteReader& reader) override { accumulator_.deserialize(reader); }
  Value get_result() override { return to_result_value(accumulator_.get_result(call_)); }

 private:
  MeasureCall call_;
  InterruptChecker interrupt_;  // Never interrupts: the state is bounded.
  Accumulator accumulator_ = create_accumulator<Accumulator>(interrupt_);
};

// Factories for a `MeasureDefinition`, of any class with the matching constructor.

template <class Evaluator>
std::unique_ptr<FrameEvaluator> make_evaluator(std::span<const MeasureCall> calls,
                                               const EvaluatorContext& context) {
  return std::make_unique<Evaluator>(calls, context);
}

template <class Rows>
std::unique_ptr<RowAccumulator> make_row_accumulator(const MeasureCall& call,
                                                     InterruptChecker& interrupt) {
  return std::make_unique<Rows>(call, interrupt);
}

template <class Partial>
std::unique_ptr<PartialAggregate> make_partial_aggregate(const MeasureCall& call) {
  return std::make_unique<Partial>(call);
}

/// Completes `definition` with the accumulator's input types and factories. With an `Evaluator`,
/// that class computes from columns instead.
template <class Accumulator, class Evaluator = AccumulatorEvaluator<Accumulator>>
constexpr MeasureDefinition define_measure(MeasureDefinition definition) {
  definition.input_types = Accumulator::kInputTypes;
  definition.create_evaluator = make_evaluator<Evaluator>;
  definition.create_row_accumulator = make_row_accumulator<RowAccumulatorAdapter<Accumulator>>;
  if constexpr (MergeableAccumulator<Accumulator>) {
    definition.create_partial_aggregate =
        make_partial_aggregate<PartialAggregateAdapter<Accumulator>>;
  }
  return definition;
}

}  // namespace hopper
