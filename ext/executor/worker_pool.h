#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "events/event_source.h"
#include "executor/computation.h"
#include "executor/task.h"

namespace hopper {

/// Runs tasks on worker threads, and returns their batches in the order of the tasks. Memory is
/// bounded: a worker waits while too many rows of its task are unread. The destructor cancels the
/// workers and joins them.
class WorkerPool {
 public:
  /// All arguments outlive the pool.
  WorkerPool(const Computation& computation, const EventSource& source,
             const RowSelection& selection);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  /// False if the system refuses a thread.
  bool try_add_worker();
  [[nodiscard]] std::size_t get_worker_count() const { return threads_.size(); }

  void submit(Task task);
  /// Of the tasks whose results have not all been read.
  [[nodiscard]] std::size_t get_pending_task_count() const { return slots_.size(); }

  /// Replaces `batch` with the next rows of the oldest pending task, or returns false at its end.
  /// Throws that task's error.
  bool read_batch(ResultBatch& batch, InterruptChecker& interrupt);

 private:
  struct Slot {
    Task task;
    std::deque<ResultBatch> batches;
    std::size_t unread_cell_count = 0;
    bool is_finished = false;
    std::exception_ptr error;
  };

  void run_worker() noexcept;
  Slot* wait_for_task();
  void publish_batch(Slot& slot, ResultBatch& batch);

  const Computation& computation_;
  const EventSource& source_;
  const RowSelection& selection_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable work_available_;
  std::condition_variable results_available_;
  std::atomic<bool> is_cancelled_ = false;
  std::deque<Slot> slots_;  // Only the consumer adds and removes them.
  std::size_t claimed_count_ = 0;
  std::vector<ResultBatch> free_batches_;
};

}  // namespace hopper
