#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "scan/event_request.h"
#include "scan/row_reader.h"
#include "scan/scanned_events.h"

namespace hopper {

/// Whether a scan failed because of a row's content, and not because of the machine or the host.
bool is_unreadable_row_error(const std::runtime_error& error);

/// Runs an `EventQuery`, and keeps its prepared statements. Valid for one version of the schema.
class EventScanner {
 public:
  EventScanner(sqlite3* db, EventQuery query, InterruptChecker& interrupt);

  [[nodiscard]] const EventQuery& get_query() const { return prepared_->query; }
  [[nodiscard]] const std::shared_ptr<PreparedEventQuery>& get_prepared_query() const {
    return prepared_;
  }

  /// Calls `visit` for the time of each row until it returns false.
  void visit_times(const std::function<bool(RawTime)>& visit);

  std::shared_ptr<LiveEvents> read_events(const EventRequest& request,
                                          std::optional<RowidRange> rowids = std::nullopt);

  /// Reads the requested rows within `rowids`, and adds their keys and values to `target`.
  EventLog scan_rows(const EventRequest& request, std::optional<RowidRange> rowids,
                     ScannedEvents& target);

  /// For all rows and inputs, in source order.
  [[nodiscard]] EventRequest make_full_request() const;

  /// The work of all scans so far, in rows of a full scan.
  [[nodiscard]] std::uint64_t get_total_cost() const { return total_cost_; }
  void add_cost(std::uint64_t cost) { total_cost_ += cost; }

  /// An upper bound on the row count, or 0 if there are no rowids.
  double estimate_row_count();

 private:
  Statement& prepare(const std::string& sql);
  RowReader& get_reader(std::span<const std::string> columns, const std::string& from_clause,
                        const std::string& order_clause);

  sqlite3* db_;
  InterruptChecker& interrupt_;
  std::shared_ptr<PreparedEventQuery> prepared_;
  bool has_custom_key_collation_ = false;
  std::string time_query_;
  std::map<std::string, Statement> statements_;
  std::map<std::string, RowReader> readers_;
  std::uint64_t total_cost_ = 0;
};

}  // namespace hopper
