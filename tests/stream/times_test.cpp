// How a stream reads times, and how the machine's clock limits them.

#include <string>

#include "stream/stream_fixture.h"
#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

TEST_CASE("the remedy for a time of the other type gives the same instant") {
  const auto [options, first_time, time, remedy, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>(
          {{"", "'2024-05-01'", "1714557600", "datetime(time, 'unixepoch')", "2024-05-01 10:00:00"},
           {", input_timezone=Asia/Tokyo", "'2024-05-01'", "1714557600.5",
            "strftime('%Y-%m-%dT%H:%M:%fZ', time, 'unixepoch')", "2024-05-01 10:00:00.5"},
           {"", "1714521600", "'2024-05-01 10:00'", "epoch(time)", "1714557600"},
           {", unit=ms, input_timezone=Asia/Tokyo", "1714521600000", "'2024-05-01 19:00'",
            "epoch(time, 'input_timezone=Asia/Tokyo') * 1000", "1714557600000"}}));
  CAPTURE(options, time);
  Database db = create_stream("tumbling_stream(1 day" + options + ")");
  db.run("INSERT INTO s(time) VALUES (" + first_time + ")");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES (" + time + ")"),
             contains_substring(remedy));
  db.run("INSERT INTO s(time) SELECT " + remedy + " FROM (SELECT " + time + " AS time)");
  CHECK(db.query_text("SELECT max(time) FROM s").starts_with(expected));
}

TEST_CASE("a 'now' heartbeat does not decide the type of times") {
  const auto [time, type] = GENERATE(table<std::string, std::string>(
      {{"strftime('%s', 'now') + 0", "integer"}, {"datetime('now')", "text"}}));
  const std::string measures = GENERATE("stats=count", "count(*)");
  Database db = create_stream("tumbling_stream(1 minute, lateness=1 minute, " + measures + ")");
  db.run("INSERT INTO s(heartbeat) VALUES ('now')");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES ('2020-01-01')"),
             contains_substring("late"));
  db.run("INSERT INTO s(time) VALUES (" + time + ")");
  db.run("INSERT INTO s(heartbeat) SELECT " +
         std::string(type == "text" ? "datetime('now', '+3 minutes')" : "strftime('%s') + 180"));
  CHECK(db.query_text("SELECT typeof(window_end) FROM s_windows WHERE count = 1") == type);
}

TEST_CASE("with unit=, times are numbers from the start") {
  Database db = create_stream("tumbling_stream(1 year, unit=ms)");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES ('2024-05-01')"),
             contains_substring("with unit="));
  db.run("INSERT INTO s(time) VALUES ('now')");
  CHECK(db.query_text("SELECT abs(time / 1000 - strftime('%s')) < 60 FROM s") == "1");
}

TEST_CASE("an event moves the watermark no further than the clock, and a heartbeat as given") {
  Database db = create_stream("tumbling_stream(10 s)");
  const std::string lead = "SELECT value - strftime('%s') FROM s_state WHERE name = 'watermark'";
  db.run("INSERT INTO s(time) VALUES (strftime('%s') + 240)");
  CHECK(db.query_text("SELECT (" + lead + ") < 2") == "1");
  db.run("INSERT INTO s(heartbeat) VALUES (strftime('%s') + 240)");
  CHECK(db.query_text("SELECT (" + lead + ") > 120") == "1");
}

TEST_CASE("max_ahead applies to plain numbers once the watermark is near the clock") {
  const std::string inserts =
      "INSERT INTO s(time) VALUES (strftime('%s') - ?), (strftime('%s') + 86400)";
  CHECK_THAT(create_stream("tumbling_stream(60)").query_error_message(inserts, {86400}),
             contains_substring("ahead"));
  CHECK(create_stream("tumbling_stream(60)").query_error_message(inserts, {400 * 86400}) ==
        "no error");
  CHECK(create_stream("tumbling_stream(60, max_ahead=none)").query_error_message(inserts, {0}) ==
        "no error");
}

TEST_CASE("a repeated clock time is its first instant unless that is late") {
  const std::string definition =
      "tumbling_stream(10 minutes, count(*), input_timezone=Europe/Berlin";
  const std::string inserts = R"(INSERT INTO s(time) VALUES ('2024-10-27 02:05'),
      ('2024-10-27 02:55'), ('2024-10-27 02:05'), ('2024-10-27 02:55'), ('2024-10-27 03:05'))";
  Database db = create_stream(definition + ")");
  CHECK(db.query_text(inserts + "; SELECT time(window_start) FROM s_windows WHERE count = 1") ==
        "00:00:00; 00:50:00; 01:00:00; 01:50:00");
  CHECK_THAT(create_stream(definition + ", ambiguous=earliest)").query_error_message(inserts),
             contains_substring("late"));
}

TEST_CASE("a stream's time and its open bounds compare as times") {
  Database db = create_stream("tumbling_stream(1 day, stats=count)");
  db.run(R"(CREATE VIRTUAL TABLE s_open USING open_windows(s);
      INSERT INTO s(time) VALUES ('2024-05-01'), ('2024-05-01 09:00');
      CREATE TABLE days(day);
      INSERT INTO days VALUES ('2024-04-01'), ('2024-05-01'), ('2024-05-01T00:00:00Z'))");
  CHECK(db.query_text("SELECT count(*) FROM s WHERE time = '2024-05-01'") == "1");
  CHECK(db.query_text("SELECT count(*) FROM s WHERE time > '2024-05-01T08:00:00Z'") == "1");
  CHECK(db.query_text("SELECT count(*) FROM s WHERE time LIKE '2024-05-01 09%'") == "1");
  CHECK(db.query_text("SELECT count(*) FROM days CROSS JOIN s ON time = day") == "2");
  CHECK(db.query_text("SELECT count FROM s_open WHERE window_start = '2024-05-01 00:00'") == "2");
  CHECK_THAT(db.query_error_message("SELECT * FROM s WHERE time > 1714521600"),
             contains_substring("epoch(time)"));
  CHECK(db.query_text("SELECT count(*) FROM s WHERE epoch(time) > 1714521600") == "1");
  CHECK_THAT(db.query_error_message("SELECT * FROM s_open WHERE window_start = 1714521600"),
             contains_substring("start_epoch"));
  CHECK(db.query_text("SELECT count FROM s_open WHERE start_epoch = 1714521600") == "2");
}

TEST_CASE("a stream with measures follows the calendar as its view does") {
  const auto [kind, windows] =
      GENERATE(table<std::string, std::string>({{"hopping", "'2 days', '1 day'"},
                                                {"hopping", "'16h', '2h', closed=right"},
                                                {"cumulative", "'1 month', '1 day'"},
                                                {"tumbling", "'1 month'"},
                                                {"session", "'1 day'"}}));
  // Samoa had no 30 December 2011, and Berlin no 02:00 on 27 March.
  const auto [zone, first_time] = GENERATE(
      table<std::string, int>({{"Pacific/Apia", 1'324'600'000}, {"Europe/Berlin", 1'300'600'000}}));
  const std::string report =
      windows + ", timezone=" + zone + ", group_by(k), count(*), " + GENERATE("sum(v))", "mad(v))");
  CAPTURE(kind, report);
  Database db = create_stream(kind + "_stream(" + report);
  db.run(R"(CREATE TABLE log AS WITH RECURSIVE n(i) AS
        (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 400)
      SELECT datetime(? + i * 3400, 'unixepoch') || 'Z' AS time, i / 30 % 2 AS k, i AS v FROM n;
      CREATE VIRTUAL TABLE expected USING )" +
             kind + "_view(log, time, " + report +
             "; INSERT INTO s SELECT * FROM log; INSERT INTO s(heartbeat) VALUES ('now')",
         {first_time});
  CHECK(db.run("SELECT * FROM s_windows WHERE count > 0 ORDER BY k, rowid") ==
        db.run("SELECT * FROM expected"));
}

}  // namespace
}  // namespace hopper::test
