#include "executor/worker_pool.h"

#include <chrono>
#include <optional>
#include <system_error>
#include <utility>

#include "executor/task_runner.h"

namespace hopper {
namespace {

constexpr std::size_t kMaxUnreadCellCount = 1U << 21;
constexpr auto kInterruptPollInterval = std::chrono::milliseconds(1);

struct Cancellation : std::exception {};

/// The batch's memory in units of eight bytes.
std::size_t count_cells(const ResultBatch& batch) {
  std::size_t count = batch.size() * (batch.columns.size() + sizeof(ResultBatch::Row) / 8);
  for (const std::string& blob : batch.blobs) count += blob.size() / 8;
  return count;
}

}  // namespace

WorkerPool::WorkerPool(const Computation& computation, const EventSource& source,
                       const RowSelection& selection)
    : computation_(computation), source_(source), selection_(selection) {}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    is_cancelled_ = true;
  }
  work_available_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool WorkerPool::try_add_worker() {
  try {
    threads_.emplace_back([this] { run_worker(); });
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

void WorkerPool::submit(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    slots_.emplace_back().task = std::move(task);
  }
  work_available_.notify_all();
}

bool WorkerPool::read_batch(ResultBatch& batch, InterruptChecker& interrupt) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_.front();
  const auto is_ready = [&slot] { return slot.is_finished || !slot.batches.empty(); };
  while (!results_available_.wait_for(lock, kInterruptPollInterval, is_ready)) {
    lock.unlock();
    interrupt.check_now();
    lock.lock();
  }
  if (slot.batches.empty()) {
    if (slot.error) std::rethrow_exception(slot.error);
    slots_.pop_front();
    --claimed_count_;
    return false;
  }
  free_batches_.push_back(std::move(batch));
  batch = std::move(slot.batches.front());
  slot.batches.pop_front();
  const bool was_full = slot.unread_cell_count >= kMaxUnreadCellCount;
  slot.unread_cell_count -= count_cells(batch);
  if (was_full) work_available_.notify_all();
  return true;
}

void WorkerPool::run_worker() noexcept {
  InterruptChecker interrupt([this] {
    if (is_cancelled_) throw Cancellation();
  });
  std::optional<TaskRunner> runner;
  ResultBatch batch;
  while (Slot* slot = wait_for_task()) {
    std::exception_ptr error;
    try {
      if (!runner) runner.emplace(computation_, interrupt);
      runner->start_task(source_, selection_, std::move(slot->task));
      while (runner->fill_batch(batch)) publish_batch(*slot, batch);
    } catch (...) {
      error = std::current_exception();
      runner.reset();
    }
    const std::scoped_lock lock(mutex_);
    slot->error = std::move(error);
    slot->is_finished = true;
    if (slot == &slots_.front()) results_available_.notify_one();
  }
}

WorkerPool::Slot* WorkerPool::wait_for_task() {
  std::unique_lock lock(mutex_);
  work_available_.wait(lock, [this] { return is_cancelled_ || claimed_count_ < slots_.size(); });
  return is_cancelled_ ? nullptr : &slots_[claimed_count_++];
}

void WorkerPool::publish_batch(Slot& slot, ResultBatch& batch) {
  const std::size_t cell_count = count_cells(batch);
  std::unique_lock lock(mutex_);
  slot.batches.push_back(std::exchange(batch, {}));
  slot.unread_cell_count += cell_count;
  if (!free_batches_.empty()) {
    batch = std::move(free_batches_.back());
    free_batches_.pop_back();
  }
  if (&slot == &slots_.front()) results_available_.notify_one();
  work_available_.wait(
      lock, [&] { return is_cancelled_ || slot.unread_cell_count < kMaxUnreadCellCount; });
  if (is_cancelled_) throw Cancellation();
}

}  // namespace hopper
