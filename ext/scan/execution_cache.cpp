// SQLite does not tell a cursor its statement. This identifies an execution by the statements that
// were running when it first read the table, one of which it is.

#include "scan/execution_cache.h"

#include <algorithm>

#include "sqlite/statement.h"

namespace hopper {
namespace {

/// One run of one prepared statement.
struct StatementRun {
  sqlite3_stmt* statement;
  int run_count;

  bool operator==(const StatementRun&) const = default;
};

std::vector<StatementRun> list_running_statements(sqlite3* db) {
  std::vector<StatementRun> runs;
  visit_running_statements(db, [&runs](sqlite3_stmt* statement) {
    // Each trigger program raises the count. A writer does its work in one step, so no entry of an
    // earlier run is left.
    const bool is_reader = sqlite3_stmt_readonly(statement) != 0;
    runs.push_back(
        {statement, is_reader ? sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_RUN, 0) : 0});
  });
  return runs;
}

/// Changes whenever a `sqlite3_step` returns a row.
std::uint64_t sum_step_counts(sqlite3* db) {
  std::uint64_t sum = 0;
  visit_running_statements(db, [&sum](sqlite3_stmt* statement) {
    sum += static_cast<std::uint32_t>(sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0));
  });
  return sum;
}

}  // namespace

struct ExecutionCache::Entry {
  std::vector<StatementRun> running_statements;
  int total_changes = 0;
  std::shared_ptr<void> object;
};

ExecutionCache::Handle::Handle(ExecutionCache& cache) : cache_(cache) {
  std::erase_if(cache.entries_, [](const std::weak_ptr<Entry>& entry) { return entry.expired(); });
  if (cache.entries_.empty()) return;
  step_count_at_open_ = sum_step_counts(cache.db_);
  cache.last_opened_ = this;
}

ExecutionCache::Handle::~Handle() {
  // For each run of a correlated subquery, SQLite opens a new cursor and then closes the old one,
  // in one instruction.
  Handle* successor = std::exchange(cache_.last_opened_, nullptr);
  if (successor != nullptr && successor != this &&
      successor->step_count_at_open_ == sum_step_counts(cache_.db_)) {
    successor->entry_ = std::move(entry_);
  }
}

std::shared_ptr<void>& ExecutionCache::Handle::get_slot() {
  cache_.last_opened_ = nullptr;
  if (!entry_) entry_ = cache_.find_or_add_entry();
  return entry_->object;
}

std::shared_ptr<ExecutionCache::Entry> ExecutionCache::find_or_add_entry() {
  std::vector<StatementRun> running = list_running_statements(db_);
  const int total_changes = sqlite3_total_changes(db_);
  for (const std::weak_ptr<Entry>& candidate : entries_) {
    std::shared_ptr<Entry> entry = candidate.lock();
    const auto was_running = [&entry](const StatementRun& run) {
      return std::ranges::find(entry->running_statements, run) != entry->running_statements.end();
    };
    if (!entry || !std::ranges::all_of(running, was_running)) continue;
    // The count rises after each step of a trigger that writes.
    if (entry->total_changes == total_changes || !statement_analyzer_.may_trigger_read())
      return entry;
  }
  auto entry = std::make_shared<Entry>(Entry{std::move(running), total_changes, nullptr});
  entries_.push_back(entry);
  return entry;
}

}  // namespace hopper
