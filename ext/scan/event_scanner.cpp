#include "scan/event_scanner.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "arguments/times.h"
#include "events/event_time.h"
#include "events/key_batch.h"
#include "scan/composite_key_cache.h"
#include "scan/equality.h"
#include "scan/source_filter.h"

namespace hopper {
namespace {

constexpr std::size_t kMaxCachedStatementCount = 64;
constexpr std::uint64_t kMinRowCountForCache = 4096;
// In rows of a full scan.
constexpr std::uint64_t kCostPerScan = 200;
constexpr std::uint64_t kCostPerSelectedRow = 4;

/// Thrown when a scan that relies on the order of the rowids meets one that is lower than the last.
struct RowidOrderViolation : std::exception {};

[[gnu::always_inline]] inline void read_event_time(Value value, const EventQuery& query,
                                                   EventTime& time) {
  if (value.is_integer()) return time.assign(RawTime{RawTime::Kind::kInteger, value.as_integer()});
  try {
    time.assign(read_time(value));
  } catch (const Error& error) {
    fail("in {}: {}", query.time_label, error.what());
  }
}

/// Turns rows into events. A row has the time, the keys, the requested inputs, and maybe the rowid.
class EventCollector {
 public:
  EventCollector(const EventQuery& query, const EventRequest& request, ScannedEvents& target,
                 InterruptChecker& interrupt)
      : query_(query),
        request_(request),
        target_(target),
        grouping_(target.get_grouping()),
        interrupt_(interrupt),
        filters_times_(request.times != kAllTimes),
        key_values_(query.keys.size()),
        key_cache_(query.keys.size()),
        log_(request.input_indexes.size()) {
    inputs_.reserve(request.input_indexes.size());
    for (const std::size_t index : request.input_indexes)
      inputs_.emplace_back(query, request, index);
  }

  [[gnu::always_inline]] void check_rowid(sqlite3_value* rowid) {
    if (const std::int64_t next = sqlite3_value_int64(rowid);
        std::exchange(last_rowid_, next) > next) {
      throw RowidOrderViolation();
    }
  }

  [[gnu::always_inline]] void add_row(Arguments row) {
    ++row_count_;
    Event& event = batch_.get_next_row();
    EventTime& time = event.time;
    read_event_time(row[0], query_, time);
    if (time.is_present && request_.axis != nullptr) {
      if (time.value.is_text() != request_.axis->is_text()) fail_mixed_times(time.value);
      if (filters_times_)
        time.is_present = request_.times.contains(request_.axis->read(time.value));
    }
    if (!time.is_present && !request_.needs_empty_keys) return;

    const std::size_t key_count = key_values_.size();
    if (time.is_present) read_cells(row.subspan(1 + key_count), event.cells);
    if (key_count == 0) {
      log_.add_key(0);
      return append_row(0, event);
    }
    if (key_count == 1) return batch_.submit(row[1], *this);
    add_row_with_composite_key(row.subspan(1), event);
  }

  EventLog finish() {
    batch_.flush(*this);
    return std::move(log_);
  }

  [[nodiscard]] std::uint64_t get_row_count() const { return row_count_; }

 private:
  struct Event {
    EventTime time;
    std::vector<double> cells;
  };
  friend class KeyBatch<Event>;

  [[gnu::always_inline]] void read_cells(Arguments values, std::vector<double>& cells) {
    if (cells.empty()) cells.resize(inputs_.size());
    double* const output = cells.data();
    for (std::size_t i = 0; const ScannedEvents::Input& input : inputs_) {
      output[i] = target_.read_cell(input, values[i]);
      ++i;
    }
  }

  [[gnu::noinline]] void add_row_with_composite_key(Arguments values, const Event& event) {
    const bool uses_cache = row_count_ > kMinRowCountForCache && !batch_.is_queueing();
    if (uses_cache) {
      const std::uint32_t group =
          key_cache_.find_group([values](std::size_t i) { return values[i]; });
      if (group != CompositeKeyCache::kNoGroup) return append_row(group, event);
    }
    for (std::size_t i = 0; i < key_values_.size(); ++i) key_values_[i] = values[i];
    const Value encoded_key = grouping_.encode_key(key_values_);
    if (uses_cache) key_cache_.store_group(find_key(PackedKey(encoded_key)), grouping_);
    batch_.submit(encoded_key, *this);
  }

  [[nodiscard]] const KeyTable& get_key_table() const { return grouping_.get_key_table(); }
  void prefetch(std::uint32_t group) const { log_.prefetch(group); }

  void reserve_more(std::size_t key_count) {
    grouping_.reserve_more(key_count);
    log_.reserve_more(key_count, interrupt_);
  }

  [[gnu::always_inline]] std::uint32_t find_key(const PackedKey& key) {
    const std::uint32_t group = grouping_.find_group(key);
    log_.add_key(group);
    return group;
  }

  [[gnu::always_inline]] void append_row(std::uint32_t group, const Event& event) {
    if (event.time.is_present) log_.append(group, event.time.value, event.cells);
  }

  const EventQuery& query_;
  const EventRequest& request_;
  ScannedEvents& target_;
  Grouping& grouping_;
  InterruptChecker& interrupt_;
  bool filters_times_;
  std::vector<ScannedEvents::Input> inputs_;
  std::vector<Value> key_values_;
  CompositeKeyCache key_cache_;
  EventLog log_;
  KeyBatch<Event> batch_;
  std::int64_t last_rowid_ = INT64_MIN;
  std::uint64_t row_count_ = 0;
};

std::vector<std::string> list_scan_columns(const EventQuery& query, const EventRequest& request) {
  std::vector<std::string> columns{EventQuery::format_column(query.time)};
  for (const SourceColumn& key : query.keys) columns.push_back(EventQuery::format_column(key));
  for (const std::size_t input : request.input_indexes) columns.push_back(query.inputs[input].sql);
  return columns;
}

}  // namespace

bool is_unreadable_row_error(const std::runtime_error& error) {
  const auto* sqlite_error = dynamic_cast<const SqliteError*>(&error);
  if (sqlite_error == nullptr) return dynamic_cast<const Error*>(&error) != nullptr;
  return sqlite_error->code() == SQLITE_ERROR || sqlite_error->code() == SQLITE_TOOBIG;
}

EventScanner::EventScanner(sqlite3* db, EventQuery query, InterruptChecker& interrupt)
    : db_(db),
      interrupt_(interrupt),
      prepared_(std::make_shared<PreparedEventQuery>(db, std::move(query))),
      has_custom_key_collation_(
          std::ranges::any_of(get_query().keys,
                              [db](const SourceColumn& key) {
                                return EqualityHasher(key, key.collation).has_custom_collation() ||
                                       is_redefined_nocase(db, key.collation);
                              })),
      time_query_(std::format("SELECT {} FROM {} AS src",
                              EventQuery::format_column(get_query().time), get_query().table_sql)) {
}

Statement& EventScanner::prepare(const std::string& sql) {
  return statements_.try_emplace(sql, db_, sql).first->second;
}

RowReader& EventScanner::get_reader(std::span<const std::string> columns,
                                    const std::string& from_clause,
                                    const std::string& order_clause) {
  std::string cache_key = from_clause + order_clause;
  for (const std::string& column : columns) cache_key.append(",").append(column);
  return readers_.try_emplace(std::move(cache_key), db_, columns, from_clause, order_clause)
      .first->second;
}

void EventScanner::visit_times(const std::function<bool(RawTime)>& visit) {
  Statement& statement = prepare(time_query_);
  const std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> reset_guard(
      statement.handle(), [](sqlite3_stmt* handle) { sqlite3_reset(handle); });
  for (statement.start(); statement.step(); interrupt_.record_work(4)) {
    EventTime time;
    read_event_time(statement[0], get_query(), time);
    if (time.is_present && !visit(time.value)) break;
  }
}

EventRequest EventScanner::make_full_request() const {
  EventRequest request;
  request.needs_source_order = true;
  request.needs_empty_keys = true;
  for (std::size_t i = 0; i < get_query().inputs.size(); ++i) request.input_indexes.push_back(i);
  return request;
}

double EventScanner::estimate_row_count() {
  const EventQuery& query = get_query();
  if (query.rowid_sql.empty()) return 0;
  double row_count = 0;
  prepare(std::format(
              "SELECT 1.0 + (SELECT max({0}) FROM {1} AS src) - (SELECT min({0}) FROM {1} AS src)",
              query.rowid_sql, query.table_sql))
      .query({}, [&row_count](const Statement& row) { row_count = row[0].as_real(); });
  return row_count;
}

std::shared_ptr<LiveEvents> EventScanner::read_events(const EventRequest& request,
                                                      std::optional<RowidRange> rowids) {
  auto events = std::make_shared<LiveEvents>(prepared_, request.input_indexes, interrupt_);
  events->set_log(scan_rows(request, rowids, *events));
  return events;
}

EventLog EventScanner::scan_rows(const EventRequest& original_request,
                                 std::optional<RowidRange> rowids, ScannedEvents& target) {
  if (statements_.size() > kMaxCachedStatementCount) statements_.clear();
  if (readers_.size() > kMaxCachedStatementCount) readers_.clear();
  const EventQuery& query = get_query();
  EventRequest request = original_request;
  if (request.needs_time_extent) request.key_conditions.clear();
  // A rowid of the view depends on which value represents a key, if hopper cannot normalize it.
  if (request.needs_time_extent || has_custom_key_collation_) request.times = kAllTimes;

  SourceFilter filter(query);
  if (rowids) filter.add_rowid_range(*rowids);
  // Without an order to restore, an index could change the order of the rows.
  if (!request.needs_source_order || !query.order_clause.empty()) {
    for (const KeyCondition& condition : request.key_conditions)
      filter.add_key_condition(condition);
    if (request.axis != nullptr && !request.needs_empty_keys && !rowids) {
      filter.add_time_range(*request.axis, request.times,
                            [this](const std::string& sql) -> Statement& { return prepare(sql); });
    }
  }

  const auto run_scan = [&](bool checks_rowids, const std::string& order_clause) {
    std::vector<std::string> columns = list_scan_columns(query, request);
    if (checks_rowids) columns.push_back(query.rowid_sql);
    RowReader& reader = get_reader(columns, filter.format_from_clause(), order_clause);
    EventCollector collector(query, request, target, interrupt_);
    reader.read_rows(filter.list_parameters(), [&collector, checks_rowids](Arguments row) {
      if (checks_rowids) collector.check_rowid(row.get_raw_value(row.size() - 1));
      collector.add_row(row);
    });
    total_cost_ += kCostPerScan + reader.take_full_scan_step_count() +
                   kCostPerSelectedRow * collector.get_row_count();
    return collector.finish();
  };
  if (!request.needs_source_order) return run_scan(false, "");
  // Most plans give the source's order, and ORDER BY would cost a sort or the use of an index.
  try {
    if (!query.rowid_sql.empty()) return run_scan(true, "");
  } catch (const RowidOrderViolation&) {
    total_cost_ += kCostPerScan;
  }
  return run_scan(false, query.order_clause);
}

}  // namespace hopper
