#include "executor/task_runner.h"

#include <algorithm>
#include <utility>

namespace hopper {
namespace {

constexpr std::size_t kMinBatchCapacity = 256;
constexpr std::size_t kMaxBatchCapacity = 4096;
constexpr std::size_t kCellsPerBatch = 65'536;

std::size_t choose_batch_capacity(const Projection& projection) {
  const bool has_blobs = std::ranges::any_of(projection.measures, [](const BoundMeasure& measure) {
    return measure.call.definition->result_type == ResultType::kBlob;
  });
  if (has_blobs) return kMinBatchCapacity;
  return std::clamp(kCellsPerBatch / (projection.get_column_count() + 1), kMinBatchCapacity,
                    kMaxBatchCapacity);
}

}  // namespace

TaskRunner::TaskRunner(const Computation& computation, InterruptChecker& interrupt)
    : plan_(*computation.plan),
      projection_(*computation.projection),
      interrupt_(interrupt),
      input_indexes_(projection_.list_input_indexes()),
      batch_capacity_(choose_batch_capacity(projection_)) {
  frame_lists_[0].needs_windows = projection_.needs_frame_windows;
  for (std::size_t i = 0; i < projection_.measures.size(); ++i) {
    add_measure(projection_.measures[i], i);
  }
  EvaluatorContext context{.interrupt = &interrupt_,
                           .window_kind = plan_.get_kind(),
                           .axis = &plan_.get_axis(),
                           .max_gap = computation.max_gap};
  for (MeasureGroup& group : groups_) {
    context.window_size = plan_.get_window_size(group.first_measure->override_index);
    group.evaluator = group.calls[0].definition->create_evaluator(group.calls, context);
  }
}

void TaskRunner::add_measure(const BoundMeasure& measure, std::size_t column) {
  const MeasureDefinition& definition = *measure.call.definition;
  const auto list_index = static_cast<std::size_t>(
      std::ranges::find(override_indexes_, measure.override_index) - override_indexes_.begin());
  if (list_index == frame_lists_.size()) {
    override_indexes_.push_back(measure.override_index);
    frame_lists_.emplace_back();
  }
  if (definition.required_context != EventContext::kFrameOnly && !definition.is_rolling_only) {
    frame_lists_[list_index].needs_windows = true;
  }

  auto group = std::ranges::find_if(groups_, [&](const MeasureGroup& candidate) {
    return candidate.calls[0].definition->create_evaluator == definition.create_evaluator &&
           candidate.first_measure->input_indexes == measure.input_indexes &&
           candidate.frame_list_index == list_index;
  });
  if (group == groups_.end()) {
    group = groups_.emplace(group);
    group->first_measure = &measure;
    group->frame_list_index = list_index;
  }
  group->calls.push_back(measure.call);
  group->columns.push_back(column);
}

void TaskRunner::start_task(const EventSource& source, const RowSelection& selection, Task task) {
  source_ = &source;
  selection_ = &selection;
  task_ = std::move(task);
  next_key_index_ = 0;
  pending_error_ = nullptr;
  cursor_ = {};
}

bool TaskRunner::fill_batch(ResultBatch& batch) {
  if (pending_error_) std::rethrow_exception(std::exchange(pending_error_, nullptr));
  batch.columns.resize(projection_.get_column_count());
  batch.truncate(0);
  std::size_t row_count = 0;
  try {
    while (row_count < batch_capacity_ && append_next_rows(batch)) row_count = batch.size();
  } catch (const Error&) {
    if (row_count == 0) throw;
    pending_error_ = std::current_exception();
    batch.truncate(row_count);
  }
  return row_count > 0;
}

void TaskRunner::decode_key(std::uint32_t key, KeyEvents& events) {
  source_->read_key(key, plan_.get_axis(), input_indexes_, events, interrupt_);
}

void TaskRunner::start_key(std::uint32_t key) {
  interrupt_.record_work(16);
  key_ = key;
  // On another slice of the same key, the evaluators continue from their state.
  if (!task_.shared_key || task_.shared_key != shared_key_) are_evaluators_started_ = false;
  shared_key_ = task_.shared_key;
  if (!shared_key_) {
    decode_key(key, own_events_);
  } else {
    const std::scoped_lock lock(shared_key_->mutex);
    if (!std::exchange(shared_key_->is_decoded, true)) {
      try {
        decode_key(key, shared_key_->events);
      } catch (...) {
        shared_key_->error = std::current_exception();
      }
    }
    if (shared_key_->error) std::rethrow_exception(shared_key_->error);
  }
  events_ = shared_key_ ? &shared_key_->events : &own_events_;

  const TimeColumn& times = events_->get_times();
  const Frame slice{task_.slice.begin, std::min(task_.slice.end, times.size())};
  if (slice.begin == 0 || slice.begin < slice.end) {
    cursor_ = plan_.find_rows(times, slice, *selection_);
  }
}

bool TaskRunner::append_next_rows(ResultBatch& batch) {
  FrameList& list = frame_lists_[0];
  for (list.clear(); list.frames.empty();) {
    if (!cursor_.remaining.empty()) {
      plan_.list_frames(events_->get_times(), *selection_, batch_capacity_ - batch.size(), cursor_,
                        list, interrupt_);
    } else if (next_key_index_ < task_.keys.size()) {
      start_key(task_.keys[next_key_index_++]);
    } else {
      return false;
    }
  }
  const std::size_t first_row = batch.size();
  append_row_headers(batch);
  for (Buffer<double>& column : batch.columns) column.resize(batch.size());
  evaluate_measures(batch, first_row);
  for (std::size_t i = 0; i < projection_.copied_inputs.size(); ++i) {
    std::ranges::copy(events_->get_column(projection_.copied_inputs[i])
                          .subspan(list.first_event, list.frames.size()),
                      &batch.columns[projection_.measures.size() + i][first_row]);
  }
  return true;
}

void TaskRunner::append_row_headers(ResultBatch& batch) const {
  const FrameList& list = frame_lists_[0];
  const std::size_t first_row = batch.size();
  batch.rows.resize(first_row + list.frames.size());
  ResultBatch::Row* row = &batch.rows[first_row];
  if (plan_.get_kind() != WindowKind::kRolling) {
    for (const Window& window : list.windows) *row++ = {window.start, window.end, key_, 0};
    return;
  }
  const TimeColumn& times = events_->get_times();
  Ticks previous_time = times[list.first_event];
  auto tie_index = static_cast<std::uint32_t>(
      list.first_event - times.find_lower_bound(previous_time, list.first_event) - 1);
  for (std::size_t i = 0; i < list.frames.size(); ++i) {
    const Ticks time = times[list.first_event + i];
    tie_index = time == previous_time ? tie_index + 1 : 0;
    previous_time = time;
    row[i] = {time, time, key_, tie_index};
  }
  if (projection_.needs_frame_windows) {
    batch.frame_windows.insert(batch.frame_windows.end(), list.windows.begin(), list.windows.end());
  }
}

void TaskRunner::evaluate_measures(ResultBatch& batch, std::size_t first_row) {
  const TimeColumn& times = events_->get_times();
  for (std::size_t i = 1; i < frame_lists_.size(); ++i) {
    frame_lists_[i].clear();
    plan_.list_override_frames(override_indexes_[i].value_or(0), times, frame_lists_[0],
                               frame_lists_[i]);
  }
  for (const MeasureGroup& group : groups_) {
    if (!are_evaluators_started_) {
      MeasureInput input{.times = &times, .columns = {}, .dictionary = &source_->get_dictionary()};
      for (std::size_t i = 0; i < group.calls[0].definition->input_types.size(); ++i) {
        input.columns[i] = events_->get_column(group.first_measure->input_indexes[i]);
      }
      group.evaluator->start_key(input);
    }
    writers_.clear();
    for (const std::size_t column : group.columns) {
      writers_.push_back({&batch.columns[column][first_row], &batch.blobs});
    }
    const FrameList& list = frame_lists_[group.frame_list_index];
    group.evaluator->evaluate_frames({.frames = list.frames,
                                      .windows = list.windows,
                                      .first_event = list.first_event,
                                      .offset_rows = list.offset_rows},
                                     writers_);
    interrupt_.record_work(list.frames.size());
  }
  are_evaluators_started_ = true;
}

}  // namespace hopper
