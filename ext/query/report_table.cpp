#include "query/report_table.h"

#include <algorithm>
#include <utility>

#include "query/report_cursor.h"

namespace hopper {

ReportTable::ReportTable(sqlite3* db, TableName name)
    : interrupt_(make_interrupt_checker(db)), execution_cache_(db, std::move(name)) {}

bool ReportTable::plan_scan(sqlite3_index_info& info) {
  std::optional<QueryPlan> plan = plan_query(connection, layout_, facts_, info);
  if (!plan) return false;
  info.idxNum = static_cast<int>(std::ranges::find(plans_, *plan) - plans_.begin());
  selections_.resize(plans_.size() + 1);
  if (info.idxNum == std::ssize(plans_)) plans_.push_back(std::move(*plan));
  return true;
}

std::unique_ptr<Cursor> ReportTable::open_cursor() {
  // `now` is read again for each statement.
  if (std::exchange(has_cached_clock_, false)) settings_cache_.clear();
  return make_report_cursor(*this);
}

const std::shared_ptr<CallSettings>& ReportTable::get_settings(Arguments arguments) {
  const std::shared_ptr<CallSettings>& settings = settings_cache_.get(
      arguments, [this](std::span<const Value> values) { return parse_call(values); });
  has_cached_clock_ = has_cached_clock_ || settings->parsed.depends_on_clock();
  return settings;
}

}  // namespace hopper
