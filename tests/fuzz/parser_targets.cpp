// The targets for text that users write.

#include <algorithm>
#include <array>
#include <format>
#include <initializer_list>
#include <string>

#include "fuzz/targets.h"

namespace hopper::fuzz {
namespace {

/// Runs each statement on a connection that all inputs share.
Results execute_all(const Fields& fields, std::initializer_list<std::string> statements) {
  static Connection db;
  Results results;
  for (const std::string& sql : statements) results.push_back(db.execute(sql, fields));
  return results;
}

/// The parameters from ?`first` to that of the last field, with a comma before each.
std::string format_parameters(std::size_t first, const Fields& fields) {
  std::string list;
  for (std::size_t i = first; i <= fields.size(); ++i) list += std::format(", ?{}", i);
  return list;
}

constexpr std::array<std::string_view, 10> kModules{
    "cumulative_stream", "cumulative_view", "hopping_stream",  "hopping_view",  "rolling_view",
    "session_stream",    "session_view",    "tumbling_stream", "tumbling_view", "window_partition"};

}  // namespace

Results fuzz_times(std::string_view input) {
  const Fields fields = split_fields(input);
  const std::string options = format_parameters(2, fields);
  return execute_all(fields, {std::format("SELECT epoch(?1{})", options),
                              std::format("SELECT local_time(?1, 'Pacific/Apia'{})", options),
                              std::format("SELECT * FROM tumbling(?1, '1 month'{})", options)});
}

Results fuzz_durations(std::string_view input) {
  return execute_all(
      split_fields(input),
      {"SELECT * FROM hopping(?1, ?2, ?3) LIMIT 3", "SELECT * FROM cumulative(?1, ?2, ?3) LIMIT 3",
       "SELECT * FROM session_stats((SELECT timeseries(?1, 1)), ?2)",
       "SELECT *, start_epoch FROM rolling_stats((SELECT timeseries(?1, 1)), ?3)"});
}

Results fuzz_options(std::string_view input) {
  const Fields fields = split_fields(input);
  const std::string arguments = format_parameters(2, fields);
  return execute_all(
      fields,
      {std::format("SELECT *, end_epoch FROM hopping(?1{}) LIMIT 3", arguments),
       std::format("SELECT * FROM cumulative(?1{}) LIMIT 3", arguments),
       std::format("SELECT * FROM hopping_stats((SELECT timeseries(?1, 1)){}) LIMIT 3", arguments),
       std::format("SELECT throttle(?1, 1, ?2, 2{}) OVER (ROWS UNBOUNDED PRECEDING)",
                   format_parameters(4, fields))});
}

Results fuzz_numbers(std::string_view input) {
  const auto format_window_query = [](std::string_view calls) {
    return std::format(
        "WITH t(x) AS (VALUES (?1), (?2), (?3)) SELECT {} FROM t WINDOW w AS (ROWS 1 PRECEDING)",
        calls);
  };
  return execute_all(
      split_fields(input),
      {"SELECT to_number(?1, '.'), to_number(?1, ','), to_number(?1, ?4)", "SELECT to_number(?1)",
       format_window_query("stddev(x) OVER w, mad(x) OVER w, percentile(x, ?4) OVER w"),
       format_window_query("corr(x, ?4) OVER w, regr_intercept(?1, x) OVER w"),
       format_window_query("kurtosis(x) OVER w, weighted_avg(x, ?4) OVER w, mode(x) OVER w")});
}

Results fuzz_charts(std::string_view input) {
  const Fields fields = split_fields(input);
  const std::string options = format_parameters(4, fields);
  const std::string rows = "(SELECT ?1 AS time, ?2 AS value UNION ALL SELECT ?1, 1)";
  return execute_all(
      fields,
      {std::format("SELECT line_chart(time, value, ?3{}) FROM {}", options, rows),
       std::format("SELECT sparkline(timeseries(time, value), 9{}) FROM {}", options, rows)});
}

Results fuzz_definitions(std::string_view input) {
  const Fields fields = split_fields(input, 4);
  if (fields.size() < 4 || !std::ranges::contains(kModules, fields[0])) return {};
  Connection db(R"(CREATE TABLE t(time, a, "b c", value);
                   INSERT INTO t VALUES (1, 1, 'x', 2.5), (3, 1, NULL, '3'), (90, 2, 'y', NULL))");
  // Only the first statement runs, so the arguments cannot append SQL of their own.
  const Result created =
      db.execute(std::format("CREATE VIRTUAL TABLE v USING {}({})", fields[0], fields[3]));
  if (!created) return {created};
  Results results{db.execute("INSERT INTO v(time, value) VALUES (?2, 1)", fields),
                  db.execute("INSERT INTO v(heartbeat) VALUES (?3)", fields),
                  db.execute("SELECT * FROM v")};
  db.query("DROP TABLE v");
  return results;
}

}  // namespace hopper::fuzz
