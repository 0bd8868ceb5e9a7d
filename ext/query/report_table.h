// What one-pass tables and views share. They differ in their columns and in where events come from.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "query/query_plan.h"
#include "query/report_layout.h"
#include "query/stored_results.h"
#include "query/window_spec.h"
#include "scan/event_request.h"
#include "scan/execution_cache.h"
#include "sqlite/argument_cache.h"
#include "sqlite/virtual_table.h"

namespace hopper {

/// The data of a call.
class EventProvider {
 public:
  EventProvider() = default;
  EventProvider(const EventProvider&) = delete;
  EventProvider& operator=(const EventProvider&) = delete;
  virtual ~EventProvider() = default;

  /// Calls `visit` for the times of all keys in any order, until it returns false.
  virtual void visit_times(const std::function<bool(RawTime)>& visit) = 0;

  virtual std::shared_ptr<EventSource> read_events(EventRequest request) = 0;

  /// Whether another narrow request is likely to cost much less than reading everything once.
  virtual bool prefers_narrow_requests() { return false; }

  /// The value of the data argument, if the table has one.
  [[nodiscard]] virtual Value get_argument() const { return {}; }
};

using CallSettings = ArgumentCache<WindowSpec>::Entry;

/// One combination of data and arguments, within one execution of a statement.
struct Call {
  std::shared_ptr<CallSettings> settings;
  const WindowPlan* plan = nullptr;
  std::uint64_t hash = 0;
  bool has_times = false;
  bool has_only_dates = false;  ///< Only known where it matters.
  std::size_t start_count = 0;
  std::shared_ptr<EventProvider> provider;  ///< Only kept with stored results.
  std::vector<std::shared_ptr<StoredResults>> stored_results;
};

/// What all cursors of a table share during one execution of a statement.
struct ExecutionState {
  boost::unordered_flat_map<std::string, std::shared_ptr<Call>, std::hash<std::string>> calls;
  std::shared_ptr<EventProvider> shared_provider;
  std::uint64_t repeated_byte_count = 0;
};

class ReportTable : public WritableTable {
 public:
  ReportTable(sqlite3* db, TableName name);

  [[nodiscard]] std::string get_column_declarations() const final {
    return layout_.format_declarations();
  }
  bool plan_scan(sqlite3_index_info& info) final;
  std::unique_ptr<Cursor> open_cursor() final;

  [[nodiscard]] const ReportLayout& get_layout() const { return layout_; }
  [[nodiscard]] const QueryPlan& get_plan(int index) const {
    return plans_[static_cast<std::size_t>(index)];
  }
  /// The columns that a plan computes. Null until a cursor has set them.
  std::shared_ptr<const ColumnSelection>& get_plan_selection(int index) {
    return selections_[static_cast<std::size_t>(index)];
  }
  ExecutionCache& get_execution_cache() { return execution_cache_; }
  InterruptChecker& get_interrupt_checker() { return interrupt_; }

  /// The parsed durations and options.
  const std::shared_ptr<CallSettings>& get_settings(Arguments arguments);

  /// Bytes that identify the data, or nothing if its results are not worth keeping.
  virtual std::optional<std::string_view> identify_data(Arguments data_arguments) = 0;

  /// Tells the table that a call has been started again.
  virtual void record_repeated_start(Arguments /*data_arguments*/, ExecutionState& /*state*/) {}

  virtual std::shared_ptr<EventProvider> get_provider(Arguments data_arguments,
                                                      ExecutionState& state) = 0;

 protected:
  void set_layout(ReportLayout layout, const PlanningFacts& facts) {
    layout_ = std::move(layout);
    facts_ = facts;
  }

 private:
  [[nodiscard]] virtual WindowSpec parse_call(std::span<const Value> arguments) const = 0;

  ReportLayout layout_;
  PlanningFacts facts_;
  InterruptChecker interrupt_;
  ExecutionCache execution_cache_;
  std::deque<QueryPlan> plans_;  // Distinct. `idxNum` is an index into it.
  std::vector<std::shared_ptr<const ColumnSelection>> selections_;  // By plan.
  ArgumentCache<WindowSpec> settings_cache_;
  bool has_cached_clock_ = false;
};

}  // namespace hopper
