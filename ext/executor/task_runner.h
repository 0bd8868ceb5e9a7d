#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "events/event_source.h"
#include "executor/computation.h"
#include "executor/task.h"

namespace hopper {

/// Turns tasks into batches of results. It belongs to one thread, and keeps its evaluators and
/// buffers from one task to the next.
class TaskRunner {
 public:
  TaskRunner(const Computation& computation, InterruptChecker& interrupt);

  /// The source and the selection outlive the task.
  void start_task(const EventSource& source, const RowSelection& selection, Task task);

  /// Replaces `batch` with the task's next rows. False at its end. An error is thrown after the
  /// rows of the keys that precede it have been returned.
  bool fill_batch(ResultBatch& batch);

 private:
  /// The calls that share an evaluator.
  struct MeasureGroup {
    const BoundMeasure* first_measure = nullptr;
    std::size_t frame_list_index = 0;
    std::vector<MeasureCall> calls;
    std::vector<std::size_t> columns;
    std::unique_ptr<FrameEvaluator> evaluator;
  };

  void add_measure(const BoundMeasure& measure, std::size_t column);
  void start_key(std::uint32_t key);
  void decode_key(std::uint32_t key, KeyEvents& events);
  bool append_next_rows(ResultBatch& batch);
  void append_row_headers(ResultBatch& batch) const;
  void evaluate_measures(ResultBatch& batch, std::size_t first_row);

  const WindowPlan& plan_;
  const Projection& projection_;
  InterruptChecker& interrupt_;
  std::vector<std::size_t> input_indexes_;
  std::size_t batch_capacity_;

  // The rows' own frames come first, then those of each override in use.
  std::vector<std::optional<std::size_t>> override_indexes_{std::nullopt};
  std::vector<FrameList> frame_lists_{1};
  std::vector<MeasureGroup> groups_;
  std::vector<ResultWriter> writers_;

  const EventSource* source_ = nullptr;
  const RowSelection* selection_ = nullptr;
  Task task_;
  std::size_t next_key_index_ = 0;
  std::exception_ptr pending_error_;

  std::uint32_t key_ = 0;
  KeyEvents own_events_;
  std::shared_ptr<SharedKey> shared_key_;
  const KeyEvents* events_ = nullptr;
  bool are_evaluators_started_ = false;
  RowCursor cursor_;
};

}  // namespace hopper
