#include "executor/executor.h"

#include <utility>

namespace hopper {
namespace {

constexpr std::size_t kEventsPerTask = 32'768;
constexpr std::size_t kEventsPerSlice = 131'072;
constexpr std::size_t kMaxUnslicedEventCount = 2 * kEventsPerSlice;
constexpr std::size_t kWorkPerKey = 16;
constexpr std::size_t kPendingTasksPerWorker = 2;

}  // namespace

void Executor::start(Run run) {
  stop();
  if (run.computation != run_.computation) runner_.reset();
  run_ = std::move(run);
  const WindowPlan& plan = *run_.computation.plan;
  const bool needs_extent = plan.needs_time_extent() && !run_.filter.empty();
  selection_ = plan.select_rows(
      run_.filter,
      needs_extent ? run_.source->get_time_extent(plan.get_axis(), interrupt_) : kNoTimes);
}

void Executor::stop() {
  pool_.reset();
  run_.source.reset();
  sliced_key_.reset();
  next_key_ = 0;
  loaded_key_end_ = 0;
  is_runner_busy_ = false;
}

void Executor::reset() {
  stop();
  runner_.reset();
  run_ = {};
}

bool Executor::read_batch(ResultBatch& batch) {
  while (run_.source) {
    if (is_runner_busy_ && runner_ && runner_->fill_batch(batch)) return true;
    is_runner_busy_ = false;
    if (!start_next_tasks()) break;
    if (pool_ && pool_->read_batch(batch, interrupt_)) {
      interrupt_.record_work(batch.size());
      return true;
    }
  }
  stop();
  return false;
}

bool Executor::start_next_tasks() {
  // Loading changes the source, so it waits until no task reads it.
  if (!has_loaded_task() && (!pool_ || pool_->get_pending_task_count() == 0)) {
    if (next_key_ == run_.source->get_key_count() || run_.filter.empty()) return false;
    loaded_key_end_ = run_.source->load_keys(next_key_, interrupt_);
  }
  if (!pool_) {
    Task task = make_next_task();
    // A single task is not worth a thread.
    if (has_loaded_task()) start_workers();
    if (!pool_) {
      if (!runner_) runner_.emplace(run_.computation, interrupt_);
      runner_->start_task(*run_.source, selection_, std::move(task));
      is_runner_busy_ = true;
      return true;
    }
    pool_->submit(std::move(task));
  }
  while (has_loaded_task() &&
         pool_->get_pending_task_count() <= kPendingTasksPerWorker * pool_->get_worker_count()) {
    pool_->submit(make_next_task());
  }
  return true;
}

void Executor::start_workers() {
  const std::size_t worker_count = std::exchange(run_.max_worker_count, 0);
  if (worker_count == 0) return;
  WorkerPool& pool = pool_.emplace(run_.computation, *run_.source, selection_);
  while (pool.get_worker_count() < worker_count && pool.try_add_worker()) {
  }
  if (pool.get_worker_count() == 0) pool_.reset();
}

Task Executor::make_next_task() {
  Task task;
  for (std::size_t work = 0; work < kEventsPerTask && has_loaded_task(); ++next_key_) {
    interrupt_.record_work(4);
    if (!sliced_key_ && run_.is_key_selected && !run_.is_key_selected(next_key_)) continue;
    const std::size_t event_count = run_.source->get_max_event_count(next_key_);
    const bool is_sliced = event_count > kMaxUnslicedEventCount;
    if (is_sliced && !task.keys.empty()) break;
    task.keys.push_back(static_cast<std::uint32_t>(next_key_));
    work += event_count + kWorkPerKey;
    if (!is_sliced) continue;

    if (!sliced_key_) {
      sliced_key_ = std::make_shared<SharedKey>();
      next_slice_begin_ = 0;
    }
    task.shared_key = sliced_key_;
    task.slice = {next_slice_begin_, next_slice_begin_ + kEventsPerSlice};
    next_slice_begin_ = task.slice.end;
    if (task.slice.end < event_count) break;
    sliced_key_.reset();
  }
  return task;
}

}  // namespace hopper
