#include "measure/first_last_measures.h"

#include <algorithm>
#include <deque>

#include "measure/accumulator_adapters.h"
#include "measure/value_finder.h"
#include "support/byte_writer.h"

namespace hopper {
namespace {

template <FrameEnd kEnd>
class EndValueEvaluator final : public FrameEvaluator {
 public:
  EndValueEvaluator(std::span<const MeasureCall> /*calls*/, const EvaluatorContext& context)
      : interrupt_(*context.interrupt) {}

  void start_key(const MeasureInput& input) override { finder_.reset(input.columns[0]); }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const double cell = finder_.find_value(batch.frames[row], interrupt_);
      for (const ResultWriter& writer : results) writer.cells[row] = cell;
    }
  }

 private:
  InterruptChecker& interrupt_;
  ValueFinder<kEnd> finder_;
};

template <FrameEnd kEnd>
class EndValueAccumulator {
 public:
  static constexpr std::array kInputTypes{InputType::kValue};

  template <Change kChange>
  void apply(Value x) {
    if (is_missing(x)) return;
    if constexpr (kChange == Change::kAdd) {
      values_.emplace_back(x);
    } else {
      const auto match = std::ranges::find(values_, x, &OwnedValue::view);
      if (match == values_.end()) fail_unbalanced_frame();
      values_.erase(match);
    }
  }

  [[nodiscard]] Value get_result(const MeasureCall& /*call*/) const {
    if (values_.empty()) return {};
    return (kEnd == FrameEnd::kFirst ? values_.front() : values_.back()).view();
  }

 private:
  std::deque<OwnedValue> values_;
};

/// Serialized as the value and, unless that is NULL, its time as a signed varint.
template <FrameEnd kEnd>
class EndValuePartial final : public PartialAggregate {
 public:
  explicit EndValuePartial(const MeasureCall& /*call*/) {}

  void add_event(Ticks time, std::span<const Value> inputs) override {
    if (is_missing(inputs[0])) return;
    if (value_.view().is_null() || (kEnd == FrameEnd::kFirst ? time < time_ : time >= time_)) {
      value_.assign(inputs[0]);
      time_ = time;
    }
  }

  void merge(const PartialAggregate& other) override {
    const auto& source = static_cast<const EndValuePartial&>(other);
    add_event(source.time_, std::array{source.value_.view()});
  }

  void clear() override { value_.assign({}); }

  void serialize(std::string& bytes) const override {
    append_value(bytes, value_.view());
    if (!value_.view().is_null()) append_signed_varint(bytes, time_);
  }

  void deserialize(ByteReader& reader) override {
    value_.assign(reader.value());
    if (!value_.view().is_null()) time_ = reader.signed_varint();
  }

  Value get_result() override { return value_.view(); }

 private:
  OwnedValue value_;
  Ticks time_ = 0;
};

template <FrameEnd kEnd>
MeasureDefinition define_end_value(MeasureDefinition definition) {
  definition = define_measure<EndValueAccumulator<kEnd>, EndValueEvaluator<kEnd>>(definition);
  definition.result_type = ResultType::kInputValue;
  definition.depends_on_event_order = true;
  definition.create_partial_aggregate = make_partial_aggregate<EndValuePartial<kEnd>>;
  return definition;
}

}  // namespace

MeasureDefinition define_first(MeasureDefinition definition) {
  return define_end_value<FrameEnd::kFirst>(definition);
}

MeasureDefinition define_last(MeasureDefinition definition) {
  return define_end_value<FrameEnd::kLast>(definition);
}

}  // namespace hopper
