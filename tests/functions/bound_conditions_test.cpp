// Comparisons with window bounds, in table functions and one-pass tables.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/sql_results.h"

namespace hopper::test {
namespace {

constexpr const char* kHourlyRange =
    "hopping_range('2024-05-01 22:00', '2024-05-02 01:00', '1h', '1h')";
constexpr const char* kHourlyStats =
    "tumbling_stats((SELECT timeseries(column1, 1) FROM (VALUES ('2024-05-01 22:00'), "
    "('2024-05-01 23:00'), ('2024-05-02 00:00'), ('2024-05-02 01:00'))), '1h')";

TEST_CASE("a text bound compares with a text time as a time, and with other text as text") {
  Database db;
  const char* table_sql = GENERATE(kHourlyRange, kHourlyStats);
  const auto [condition, hours] = GENERATE(table<const char*, const char*>({
      {"window_start = '2024-05-02'", "00"},
      {"window_start <= '2024-05-02'", "22; 23; 00"},
      {"window_end > '2024-05-02T03:00+02:00'", "01"},
      {"window_start <> '1 May 2024 23:00'", "22; 00; 01"},
      {"window_start IS '2024-05-01T22:00Z'", "22"},
      {"window_start IN ('2024-05-01T22:00Z', '2024-05-02')", "22; 00"},
      {"window_start < 'never' AND window_start > '2024'", "22; 23; 00; 01"},
      {"window_start LIKE '2024-05-01 2%'", "22; 23"},
      {"window_start GLOB '2024-05-02 0*'", "00; 01"},
      {"window_start >= NULL", ""},
  }));
  CAPTURE(table_sql, condition);
  CHECK(db.query_text(
            std::format("SELECT substr(window_start, 12, 2) FROM {} WHERE {} ORDER BY start_epoch",
                        table_sql, condition)) == hours);
}

TEST_CASE("comparing text with a number is an error whose remedy works") {
  Database db;
  const auto [table_sql, wrong, remedy, corrected] =
      GENERATE(table<const char*, const char*, const char*, const char*>({
          {kHourlyRange, "window_start >= 1714611600", "compare start_epoch with 1714611600",
           "start_epoch >= 1714611600"},
          {kHourlyStats, "window_end > '1714611600'", "compare end_epoch with '1714611600'",
           "end_epoch > '1714611600'"},
          {"hopping(1714611600, '2h', '1h')", "window_start >= '2024-05-02 01:00'",
           "compare start_epoch with epoch('2024-05-02 01:00')",
           "start_epoch >= epoch('2024-05-02 01:00')"},
          {"rolling_stats((SELECT timeseries(1714611600, 1)), '1h')", "time >= '1714611600'",
           "compare epoch(time) with epoch('1714611600')", "epoch(time) >= epoch('1714611600')"},
      }));
  CHECK_THAT(db.query_error_message(std::format("SELECT * FROM {} WHERE {}", table_sql, wrong)),
             contains_substring(remedy));
  CHECK(db.query_value(std::format("SELECT count(*) FROM {} WHERE {}", table_sql, corrected)) == 1);
}

TEST_CASE("a condition on a numeric bound loses no window to rounding") {
  Database db;
  const char* call = GENERATE(
      "hopping_range(0, 3, 0.3, 0.1)",
      "hopping_range(2460000, 2460001, '1h', '20m', 'unit=julianday')",
      "hopping_range(1700000000000000001, 1700000000000000900, '70ns', '70ns', 'unit=ns')");
  db.run(std::format(
      "CREATE TABLE expected AS SELECT window_start AS start, end_epoch AS epoch FROM {}", call));
  CHECK(db.run(std::format("SELECT (SELECT count(*) FROM {0} WHERE window_start = start), "
                           "(SELECT count(*) FROM {0} WHERE end_epoch = epoch) FROM expected",
                           call)) ==
        db.run("SELECT 1, count(*) OVER (PARTITION BY epoch) FROM expected ORDER BY rowid"));
}

TEST_CASE("a condition limits the windows that are listed") {
  Database db;
  CHECK(db.query_text("SELECT window_start FROM hopping_range(0, 1e18, 1, 1) WHERE window_start "
                      "BETWEEN 5e17 AND 500000000000000001") ==
        "500000000000000000; 500000000000000001");
  CHECK(db.query_text("SELECT count FROM tumbling_stats((SELECT timeseries(column1, 1) FROM "
                      "(VALUES (0), (1e15))), 1, 'empty=keep') "
                      "WHERE end_epoch <= 2") == "1; 0");
}

TEST_CASE("an OR keeps its rows where an argument is a subquery") {
  Database db;
  db.run(
      "CREATE TABLE t AS SELECT column1 AS ts FROM (VALUES (1), (11), (21));"
      "CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, count(*))");
  const char* call =
      GENERATE("v", "v(10)", "v((SELECT 10))", "hopping_range(1, (SELECT 21), 10, 10)",
               "tumbling_stats((SELECT timeseries(ts, 1) FROM t), 10)");
  CHECK(db.query_text(
            std::format("SELECT window_start FROM {} WHERE window_start = 0 AND end_epoch = 10 OR "
                        "window_end = 30 AND start_epoch = 20 OR start_epoch = 0 ORDER BY 1",
                        call)) == "0; 20");
}

TEST_CASE("a join to text times keeps its index") {
  Database db;
  db.run("CREATE TABLE t(ts TEXT PRIMARY KEY)");
  CHECK_THAT(
      db.query_text(std::format(
          "EXPLAIN QUERY PLAN SELECT * FROM {} JOIN t ON ts >= window_start AND ts < window_end",
          GENERATE(kHourlyRange, kHourlyStats))),
      contains_substring("(ts>? AND ts<?)"));
}

TEST_CASE("a one-pass table that is started again looks its rows up") {
  Database db;
  db.run(
      std::format("CREATE TABLE t AS {}SELECT i AS ts, i % 3 AS k, i % 7 AS x FROM n;"
                  "CREATE TABLE halves AS SELECT ts % 2 AS half, timeseries(ts, x, k) AS series "
                  "FROM t GROUP BY 1",
                  with_integers(1200)));
  CHECK(db.run("SELECT ts, (SELECT sum + p37 FROM halves, tumbling_stats(series, 50) WHERE half = "
               "ts % 2 AND key = k "
               "AND window_start = ts / 50 * 50) FROM t") ==
        db.run("SELECT ts, total(x) OVER w + percentile(x, 37) OVER w FROM t WINDOW w AS "
               "(PARTITION BY ts % 2, k, ts / 50) ORDER BY ts"));
}

TEST_CASE("copying a series for each outer row is an error past 64 GB") {
  Database db;
  // SQLite passes a parameter without copying it, which keeps this test quick.
  const Cell series = db.query_value(with_integers(120'000) + "SELECT timeseries(i, i) FROM n");
  CHECK_THAT(
      db.query_error_message(
          with_integers(70'000) +
              "SELECT count(*) FROM n CROSS JOIN tumbling_stats(?, 100) WHERE window_start = i",
          {series}),
      contains_substring("64 GB") && contains_substring("AS MATERIALIZED"));
}

}  // namespace
}  // namespace hopper::test
