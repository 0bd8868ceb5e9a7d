// Numbers that would be misread as Unix seconds.

#include <cstdint>
#include <regex>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

/// The time that results from the first remedy in the error of `epoch(time)`.
std::string apply_first_remedy(const Cell& time) {
  static const std::regex kRemedy(R"((epoch\(.*?'\))|add (unit=\w+))");
  Database db;
  std::string message = db.query_error_message("SELECT epoch(?)", {time});
  std::smatch remedy;
  if (!std::regex_search(message, remedy, kRemedy)) return message;
  const std::string call = remedy[1].matched ? remedy.str(1) : "epoch(x, '" + remedy.str(2) + "')";
  return db.query_text("SELECT local_time(" + call + ", 'UTC', 'unit=s') FROM (SELECT ? AS x)",
                       {time});
}

TEST_CASE("the remedy for each look-alike gives the right time") {
  const auto [time, expected] = GENERATE(table<Cell, std::string>({
      {2019, "2019-01-01 00:00:00"},
      {2019.5, "2019-01-01 00:00:00"},
      {202403, "2024-03-01 00:00:00"},
      {"20240331", "2024-03-31 00:00:00"},
      {"20240331.0", "2024-03-31 00:00:00"},
      {std::int64_t{202403302101}, "2024-03-30 21:01:00"},
      {"20240330210159", "2024-03-30 21:01:59"},
      {20240330210159.25, "2024-03-30 21:01:59.250"},
      {"20240330210159251", "2024-03-30 21:01:59.251"},
      {45292, "2024-01-01 00:00:00"},
      {45292.75, "2024-01-01 18:00:00"},
      {"42255.4854166667", "2015-09-08 11:39:00"},
      {2460400.5, "2024-03-31 00:00:00"},
      {std::int64_t{1711850709123}, "2024-03-31 02:05:09.123"},
      {std::int64_t{1711850709123000}, "2024-03-31 02:05:09.123"},
      {std::int64_t{1711850709123000000}, "2024-03-31 02:05:09.123"},
  }));
  CAPTURE(time);
  CHECK(apply_first_remedy(time) == expected);
}

TEST_CASE("other numbers, and those with a unit, are read as given") {
  Database db;
  for (const int seconds : {0, 1799, 2200, 25568, 73051, 202400, 202413, 20240332, 2023081422}) {
    CHECK(db.query_value("SELECT epoch(?)", {seconds}) == Cell(seconds));
  }
  for (const int seconds : {1800, 2199, 25569, 73050, 202412, 20240331}) {
    CHECK_THAT(db.query_error_message("SELECT local_time(?, 'UTC')", {seconds}),
               contains_substring("add unit=s"));
    CHECK(db.query_value("SELECT epoch(?, 'unit=s')", {seconds}) == Cell(seconds));
  }
  CHECK(db.query_text("SELECT epoch(1500000, 'unit=us')") == "1.5");
  CHECK_THAT(db.query_error_message("SELECT epoch(1e300, 'unit=s')"),
             contains_substring("out of range"));
}

TEST_CASE("a small look-alike is an error in a window table from a hop of one day") {
  Database db;
  CHECK_THAT(db.query_error_message("SELECT * FROM tumbling(202403, '1 quarter')"),
             contains_substring("format=%Y%m'"));
  CHECK_THAT(db.query_error_message("SELECT * FROM tumbling(45292, '24 hours')"),
             contains_substring("unit=excel"));
  CHECK(db.query_text("SELECT * FROM tumbling(45322.999, '1 month', 'unit=excel')") ==
        "45292|45323");
  CHECK(db.query_text("SELECT * FROM tumbling(45292, '1 hour')") == "43200|46800");
  CHECK(db.query_text("SELECT * FROM tumbling(2019, 10)") == "2010|2020");
  CHECK(db.query_text("SELECT * FROM tumbling(1711850709000, 1000)") ==
        "1711850709000|1711850710000");
}

TEST_CASE("a series of look-alikes is an error in one-pass tables and views") {
  const auto [times, kind, duration, remedy] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"(45292), (45292.5)", "tumbling", "1 hour", "unit=excel"},
          {"(2019), (2020)", "session", "1 minute", "format=%Y'"},
          {"(202403), (202404)", "rolling", "2 days", "format=%Y%m'"},
          {"(2023081422), (2023081423), (2023081500)", "tumbling", "1 day", "format=%Y%m%d%H'"},
          {"(45292)", "tumbling", "1 hour", "no error"},
          {"(45292), (45292)", "session", "1 hour", "no error"},
          {"(45292), (48892)", "tumbling", "1 hour", "no error"},
          {"(1799), (1800)", "rolling", "1 hour", "no error"},
          {"(2023081422), (2023081423)", "tumbling", "1 day", "no error"},
          {"(2023081422), (2023081423), (2023081499)", "tumbling", "1 day", "no error"},
      }));
  CAPTURE(times, kind, duration);
  Database db;
  db.run("CREATE TABLE t AS SELECT column1 AS x FROM (VALUES " + times + ")");
  db.run("CREATE VIRTUAL TABLE v USING " + kind + "_view(t, x, '" + duration + "', count(*))");
  for (const std::string& call :
       {kind + "_stats((SELECT timeseries(x, 1) FROM t), ?", std::string("v(?")}) {
    const std::string query = "SELECT count FROM " + call;
    CHECK_THAT(db.query_error_message(query + ")", {duration}), contains_substring(remedy));
    CHECK(db.query_error_message(query + ", 'unit=s')", {duration}) == "no error");
  }
}

TEST_CASE("the remedy for YYYYMMDDHH gives the right days") {
  CHECK(Database().query_text(R"(
      SELECT date(start_epoch, 'unixepoch'), count
      FROM tumbling_stats((SELECT timeseries(epoch(column1, 'format=%Y%m%d%H'), 1)
                           FROM (VALUES (2023081422), (2023081423), (2023081500))), '1 day'))") ==
        "2023-08-14|2; 2023-08-15|1");
}

TEST_CASE("text with a spreadsheet's time of day is a look-alike for any hop") {
  Database db;
  CHECK_THAT(db.query_error_message("SELECT * FROM tumbling('42255.4854166667', '1 hour')"),
             contains_substring("unit=excel"));
  CHECK(db.query_text("SELECT window_start FROM tumbling('42255.4854166667', 7)") == "42252");
  CHECK(db.query_text("SELECT window_start FROM tumbling('42255.1234567', '1 hour')") == "39600");
}

}  // namespace
}  // namespace hopper::test
