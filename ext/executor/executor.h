#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "events/event_source.h"
#include "executor/computation.h"
#include "executor/task_runner.h"
#include "executor/worker_pool.h"

namespace hopper {

/// Computes measures over the windows of an event source, a batch of rows at a time, by key and
/// then by time. All methods belong to the thread that owns `interrupt`.
///
///   executor.start({…});
///   while (executor.read_batch(batch)) …
class Executor {
 public:
  struct Run {
    Computation computation;
    std::shared_ptr<EventSource> source;
    BoundFilter filter;
    std::function<bool(std::size_t key)> is_key_selected;  ///< Null selects all.
    std::size_t max_worker_count = 0;
  };

  explicit Executor(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  /// Stops any earlier run. With the same computation, its evaluators are reused.
  void start(Run run);

  /// Replaces `batch` with the next rows. False at the end.
  bool read_batch(ResultBatch& batch);

  /// Joins the workers and releases the source.
  void stop();

  /// Also releases the computation.
  void reset();

 private:
  [[nodiscard]] bool has_loaded_task() const { return next_key_ < loaded_key_end_; }
  Task make_next_task();
  bool start_next_tasks();
  void start_workers();

  InterruptChecker& interrupt_;
  Run run_;
  RowSelection selection_;

  std::size_t next_key_ = 0;
  std::size_t loaded_key_end_ = 0;
  std::shared_ptr<SharedKey> sliced_key_;
  std::size_t next_slice_begin_ = 0;

  std::optional<TaskRunner> runner_;
  bool is_runner_busy_ = false;
  std::optional<WorkerPool> pool_;  // Last, so that the workers end before what they read.
};

}  // namespace hopper
