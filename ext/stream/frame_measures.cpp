#include "stream/frame_measures.h"

#include <algorithm>

#include "events/key.h"

namespace hopper {

FrameMeasures::FrameMeasures(const StreamDefinition& definition, const Axis& axis,
                             InterruptChecker& interrupt)
    : definition_(definition), result_cells_(definition.measures.size(), kNullCell) {
  context_.interrupt = &interrupt;
  context_.window_kind =
      definition.kind == StreamKind::kSession ? WindowKind::kSession : WindowKind::kGrid;
  context_.axis = &axis;
  for (std::size_t i = 0; i < definition.measures.size(); ++i) {
    const StreamMeasure& measure = definition.measures[i];
    auto group = std::ranges::find_if(groups_, [&measure](const Group& candidate) {
      const MeasureDefinition& a = *candidate.first_measure->call.definition;
      const MeasureDefinition& b = *measure.call.definition;
      return a.create_evaluator == b.create_evaluator &&
             a.create_row_accumulator == b.create_row_accumulator &&
             candidate.first_measure->operand_indexes == measure.operand_indexes;
    });
    if (group == groups_.end()) {
      group = groups_.emplace(group);
      group->first_measure = &measure;
    }
    group->calls.push_back(measure.call);
    group->measure_indexes.push_back(i);
    group->writers.push_back({&result_cells_[i], &result_blobs_});
  }
  for (Group& group : groups_) {
    group.evaluator = group.calls[0].definition->create_evaluator(group.calls, context_);
  }
}

double FrameMeasures::pack_value(InputType type, Value value) {
  if (type == InputType::kPresence) return is_missing(value) ? kNullCell : 1;
  if (type == InputType::kDistinctValue) value = canonicalize_key(value);
  return dictionary_.pack(value, *context_.interrupt).to_cell();
}

MeasureInput FrameMeasures::get_input(const Group& group, OperandColumns columns,
                                      Frame events) const {
  MeasureInput input;
  input.dictionary = &dictionary_;
  for (std::size_t i = 0; i < group.first_measure->get_operand_count(); ++i) {
    input.columns[i] = columns.get_column(group.first_measure->operand_indexes[i])
                           .subspan(events.begin, events.size());
  }
  return input;
}

void FrameMeasures::evaluate_frame(OperandColumns columns, Frame frame, std::span<Value> results) {
  result_blobs_.clear();
  const Frame whole_input{0, frame.size()};
  FrameBatch batch;
  batch.frames = {&whole_input, 1};
  for (const Group& group : groups_) {
    group.evaluator->start_key(get_input(group, columns, frame));
    group.evaluator->evaluate_frames(batch, group.writers);
  }
  unpack_results(results);
}

std::unique_ptr<SlidingState> FrameMeasures::create_sliding_state(std::size_t event_index) {
  auto state = std::make_unique<SlidingState>();
  state->frame = {event_index, event_index};
  for (const Group& group : groups_) {
    const MeasureDefinition& measure = *group.calls[0].definition;
    SlidingState::Group& sliding = state->groups.emplace_back();
    if (group.first_measure->is_mergeable()) {
      sliding.evaluator = measure.create_evaluator(group.calls, context_);
    } else {
      sliding.accumulator = measure.create_row_accumulator(group.calls[0], *context_.interrupt);
    }
  }
  return state;
}

void FrameMeasures::slide_to_frame(OperandColumns columns, Frame frame, SlidingState& state,
                                   std::span<Value> results) {
  result_blobs_.clear();
  std::ranges::fill(result_cells_, kNullCell);
  FrameBatch batch;
  batch.frames = {&frame, 1};
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    FrameEvaluator* evaluator = state.groups[i].evaluator.get();
    if (evaluator == nullptr) continue;
    if (!state.are_evaluators_started) {
      evaluator->start_key(get_input(groups_[i], columns, {0, columns.stride}));
    }
    evaluator->evaluate_frames(batch, groups_[i].writers);
  }
  unpack_results(results);
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    RowAccumulator* accumulator = state.groups[i].accumulator.get();
    if (accumulator == nullptr) continue;
    slide_accumulator(*accumulator, groups_[i], columns, state.frame, frame);
    for (const std::size_t index : groups_[i].measure_indexes) {
      results[index] = accumulator->get_result(definition_.measures[index].call);
    }
  }
  state.are_evaluators_started = true;
  state.frame = frame;
}

void FrameMeasures::slide_accumulator(RowAccumulator& accumulator, const Group& group,
                                      OperandColumns columns, Frame from, Frame to) {
  const MeasureInput input = get_input(group, columns, {0, to.end});
  const std::size_t operand_count = group.first_measure->get_operand_count();
  std::array<Value, kMaxMeasureInputs> values;
  const auto read_row = [&](std::size_t event) {
    for (std::size_t i = 0; i < operand_count; ++i) {
      values[i] = dictionary_.unpack(PackedValue(input.columns[i][event]));
    }
    context_.interrupt->record_work(4);
    return std::span(values).first(operand_count);
  };
  for (std::size_t i = from.begin; i < to.begin; ++i) accumulator.remove_row(read_row(i));
  for (std::size_t i = from.end; i < to.end; ++i) accumulator.add_row(read_row(i));
}

void FrameMeasures::unpack_results(std::span<Value> results) const {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const PackedValue cell(result_cells_[i]);
    results[i] = cell.has_tag(PackedValue::Tag::kResultBlob)
                     ? Value::blob(result_blobs_[static_cast<std::size_t>(cell.get_payload())])
                     : dictionary_.unpack(cell);
  }
}

}  // namespace hopper
