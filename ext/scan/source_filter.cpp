#include "scan/source_filter.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "arguments/number.h"
#include "scan/equality.h"
#include "support/text.h"
#include "time/calendar.h"
#include "time/rounding_margin.h"

namespace hopper {
namespace {

// Within the default limits on parameters and on the depth of an expression.
constexpr std::size_t kMaxKeyParameterCount = 400;
constexpr std::size_t kMaxProbeCount = 500;

constexpr Ticks kTextTicksPerHour = Ticks{kSecondsPerHour} * kMillion;
// No UTC offset of a timestamp or a zone is larger.
constexpr Ticks kMaxUtcOffset = 16 * kTextTicksPerHour;

/// `YYYY-MM-DD` of the UTC day that has this time.
std::string format_iso_date(Ticks time) {
  const Ticks clamped =
      std::clamp(time, Ticks{kFirstSecond} * kMillion, Ticks{kEndSecond} * kMillion - 1);
  const auto date =
      convert_days_to_date(static_cast<std::int64_t>(floor_div(clamped, 24 * kTextTicksPerHour)));
  return std::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

bool starts_with_iso_date(std::string_view text) {
  return std::ranges::equal(
      text.substr(0, 10), std::string_view("0000-00-00"),
      [](char c, char pattern) { return pattern == '-' ? c == '-' : is_digit(c); });
}

int get_iso_year(std::string_view date) {
  return (date[0] - '0') * 1000 + (date[1] - '0') * 100 + (date[2] - '0') * 10 + (date[3] - '0');
}

/// The dates that a requested text time can start with.
struct DateRange {
  std::string first;
  std::string last;

  /// Sorts after all text with this prefix that can be a time.
  static std::string get_successor(std::string_view prefix) { return std::string(prefix) + '~'; }

  /// Where the next probe continues after `text`, if all text up to there is either within the
  /// range or provably not requested.
  [[nodiscard]] std::optional<std::string> skip_from(std::string_view text) const {
    if (text >= first && text < get_successor(last)) return get_successor(last);
    if (is_null_marker(trim(text))) return std::string(text);
    if (!starts_with_iso_date(text)) return std::nullopt;
    // A week such as 2020-W53 may reach into the next year.
    const int year = get_iso_year(text);
    if (year < get_iso_year(first) - 1 || year > get_iso_year(last) + 1) {
      return get_successor(text.substr(0, 5));
    }
    const std::string_view month = text.substr(0, 8);
    const bool is_boundary_month = first.starts_with(month) || last.starts_with(month);
    return get_successor(is_boundary_month ? text.substr(0, 10) : month);
  }
};

}  // namespace

std::size_t SourceFilter::add_parameter(Value value) {
  parameters_.emplace_back(value);
  return parameters_.size();
}

void SourceFilter::add_condition(const std::string& sql) {
  where_clause_ += std::format(" {} ({})", where_clause_.empty() ? "WHERE" : "AND", sql);
}

std::string SourceFilter::format_from_clause() const {
  return std::format("FROM {} AS src{}", query_.table_sql, where_clause_);
}

std::vector<Value> SourceFilter::list_parameters() const {
  std::vector<Value> values;
  values.reserve(parameters_.size());
  for (const OwnedValue& parameter : parameters_) values.push_back(parameter.view());
  return values;
}

void SourceFilter::add_rowid_range(RowidRange range) {
  const std::size_t first = add_parameter(Value::integer(range.first));
  add_parameter(Value::integer(range.last));
  add_condition(std::format("{} BETWEEN ?{} AND ?{}", query_.rowid_sql, first, first + 1));
}

void SourceFilter::add_key_condition(const KeyCondition& condition) {
  if (condition.values.empty()) return add_condition("0");
  if (parameters_.size() + condition.values.size() > kMaxKeyParameterCount) return;
  const SourceColumn& key = query_.keys[condition.key_column];
  add_condition(join(condition.values, " OR ", [&](const OwnedValue& value) {
    return format_equality_condition(EventQuery::format_column(key), key,
                                     add_parameter(value.view()), value.view());
  }));
}

void SourceFilter::add_time_range(const Axis& axis, Window times, const Prepare& prepare) {
  if (times.empty()) return add_condition("0");
  if (times == kAllTimes) return;
  if (axis.is_text()) return add_text_range(times, prepare);
  // Digits in text do not sort by their value.
  if (query_.time.type != "TEXT") add_number_range(axis, times);
}

void SourceFilter::add_number_range(const Axis& axis, Window times) {
  const auto add_limit = [&](Ticks time, int direction) {
    TimeFormatter unused;
    time += direction * get_rounding_margin(axis, time);
    return add_parameter(axis.can_write(time) ? axis.write(time, unused)
                                              : Value::real(direction * HUGE_VAL));
  };
  const std::size_t lower = add_limit(times.start, -1);
  const std::size_t upper = add_limit(times.end, 1);
  // Any text may parse as a requested number. Without the hint, SQLite would prefer a full scan.
  add_condition(std::format("{0} BETWEEN ?{1} AND ?{2} OR likelihood({0} >= '', 0.001)",
                            EventQuery::format_column(query_.time), lower, upper));
}

// Text times may have any format, so a range of text is only right if all text outside of it
// starts with a date that rules it out. An index proves that with one probe for each date prefix.
void SourceFilter::add_text_range(Window times, const Prepare& prepare) {
  if (EqualityHasher(query_.time, query_.time.collation).has_custom_collation()) return;
  const std::string time_sql = EventQuery::format_column(query_.time);
  const std::string probe_sql = std::format(
      "SELECT {0} {1} {2} {0} > ?{3} ORDER BY {0} LIMIT 1", time_sql, format_from_clause(),
      where_clause_.empty() ? "WHERE" : "AND", parameters_.size() + 1);
  bool needs_sorting = false;
  // An EXPLAIN statement is not prepared again after a schema change, but the cache is cleared.
  prepare("EXPLAIN QUERY PLAN " + probe_sql).query({}, [&](const Statement& row) {
    needs_sorting = needs_sorting || row[3].bytes().contains("TEMP B-TREE");
  });
  if (needs_sorting) return;

  // A date's last time is 24:00.
  const DateRange dates{format_iso_date(times.start - kMaxUtcOffset - 24 * kTextTicksPerHour),
                        format_iso_date(times.end + kMaxUtcOffset)};
  Statement& probe = prepare(probe_sql);
  std::vector<Value> parameters = list_parameters();
  parameters.emplace_back();
  std::optional<std::string> position = "";
  for (std::size_t count = 0; position && count < kMaxProbeCount; ++count) {
    const std::string previous = *std::exchange(position, std::nullopt);
    parameters.back() = Value::text(previous);
    bool has_row = false;
    probe.query(parameters, [&](const Statement& row) {
      has_row = true;
      if (row[0].is_text()) position = dates.skip_from(row[0].bytes());
    });
    if (sqlite3_stmt_status(probe.handle(), SQLITE_STMTSTATUS_SORT, 1) > 0) return;
    if (has_row) continue;
    const std::size_t lower = add_parameter(Value::text(dates.first));
    add_parameter(Value::text(DateRange::get_successor(dates.last)));
    return add_condition(std::format("{} BETWEEN ?{} AND ?{}", time_sql, lower, lower + 1));
  }
}

}  // namespace hopper
