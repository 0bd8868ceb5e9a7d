// Which rows a stream writes, and when.

#include <cstdint>
#include <string>

#include "stream/stream_fixture.h"
#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

TEST_CASE("a stream's arguments may be bare, quoted or in any letter case") {
  Database db = create_stream(GENERATE("hopping_stream(4 SECOND, ADVANCE BY 2 SECOND, from=0)",
                                       "hopping_stream('4 seconds', 'advance by 2s', 'FROM = 0')",
                                       "hopping_stream(4, advance  by '2', from='0')",
                                       R"(hopping_stream("4s", 2, from=0, Rejects=Error))"));
  db.run("INSERT INTO s(time, value) VALUES (0, 2), (1, 2), (2, 2), (3, 2), (4, 2)");
  CHECK(db.query_text("SELECT * FROM s_windows") == "NULL|0|4|4|8.0|2.0|2.0|2.0|2.0|0.0|0.0");
  CHECK(db.query_text("SELECT time, value, key, heartbeat FROM s") ==
        "2|2.0|NULL|NULL; 3|2.0|NULL|NULL; 4|2.0|NULL|NULL");
}

TEST_CASE("windows are written by end, key and start, with one empty row for each silence") {
  Database db = create_stream("hopping_stream(4, 2, stats=count:sum, lateness=9)");
  db.run(R"(INSERT INTO s(time, value, key) VALUES (3, 1, 'b'), (0, 2, 'a'), (2, NULL, 7);
            INSERT INTO s(time, value, key) VALUES (1000, 4, 'a');
            INSERT INTO s(heartbeat) VALUES (1011))");
  CHECK(db.query_text("SELECT window_end, key, count, sum FROM s_windows ORDER BY rowid") ==
        "2|a|1|2.0; 4|7|1|NULL; 4|a|1|2.0; 4|b|1|1.0; 6|7|1|NULL; 6|a|0|NULL; 6|b|1|1.0; "
        "8|7|0|NULL; 8|b|0|NULL; 1002|a|1|4.0");
}

TEST_CASE("the watermark never goes back") {
  Database db = create_stream("tumbling_stream(10, lateness=5)");
  CHECK(query_state(db) == "0; NULL");
  db.run("INSERT INTO s(time) VALUES (14), (3); INSERT INTO s(heartbeat) VALUES (2)");
  CHECK(query_state(db) == "2; 9");
  db.run("INSERT INTO s(heartbeat) VALUES (15)");
  CHECK(query_state(db) == "1; 10");
}

TEST_CASE("the state is current inside a transaction") {
  Database db = create_stream("tumbling_stream(10)");
  db.run("BEGIN; INSERT INTO s(time) VALUES (1); INSERT INTO s(time) VALUES (2)");
  CHECK(query_state(db) == "2; 2");
  db.run("INSERT INTO s(time) VALUES (11), (12); INSERT INTO s(heartbeat) VALUES (13)");
  CHECK(query_state(db) == "2; 13");
  db.run("ROLLBACK");
  CHECK(query_state(db) == "0; NULL");
}

TEST_CASE("a stream keeps local days") {
  Database db = create_stream("tumbling_stream(1 day, 'timezone=Europe/Berlin', stats=count)");
  db.run(R"(INSERT INTO s(time) VALUES ('2024-10-26T22:00Z'), ('2024-10-27T22:59Z'),
                                       ('2024-10-27T23:00Z'))");
  CHECK(db.query_text("SELECT * FROM s_windows") == "NULL|2024-10-27|2024-10-28|2");
  db.run("INSERT INTO s(time) VALUES ('2024-10-28T10:30Z')");
  CHECK(db.query_text("SELECT time FROM s") ==
        "2024-10-28 00:00:00+01:00; 2024-10-28 11:30:00+01:00");
  CHECK(query_state(db) == "2; 2024-10-28 11:30:00+01:00");
}

TEST_CASE("a stream skips the windows that a jump of the clock leaves out") {
  // Samoa had no 30 December 2011, and Berlin no 02:00 on 27 March.
  const auto [zone, first] = GENERATE(table<std::string, std::int64_t>(
      {{"Pacific/Apia", 1'325'000'000}, {"Europe/Berlin", 1'301'000'000}}));
  const std::string grid = GENERATE("'1 day', '1 day'", "'2 days', '1 day'", "'4h', '2h'") +
                           (", 'timezone=" + zone + "'");
  CAPTURE(grid);
  Database db = create_stream("hopping_stream(" + grid + ", stats=count:sum)");
  db.run(R"(CREATE TABLE log AS WITH RECURSIVE n(i) AS
              (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 400)
            SELECT ? + i * 1200 AS time, i AS value, i / 50 AS key FROM n;
            INSERT INTO s(time, value, key) SELECT * FROM log;
            INSERT INTO s(heartbeat) VALUES ('now'))",
         {first});
  CHECK(db.run("SELECT * FROM s_windows WHERE count > 0 ORDER BY key, rowid") ==
        db.run("SELECT key, window_start, window_end, count, sum FROM hopping_stats("
               "(SELECT timeseries(time, value, key) FROM log), " +
               grid + ")"));
  CHECK(db.query_text("SELECT count(*), count(DISTINCT key) FROM s_windows WHERE count = 0") ==
        "9|9");
}

TEST_CASE("from= and to= bound the windows of a stream") {
  Database db = create_stream("tumbling_stream(10, from=10, to=30, stats=count)");
  db.run("INSERT INTO s(time) VALUES (5), (15), (25), (35), (45), (3)");
  CHECK(db.query_text("SELECT window_start, count FROM s_windows") == "10|1; 20|1");
  CHECK(query_state(db) == "0; 45");
}

TEST_CASE("'now' is text when it comes first, and fits numbers too") {
  Database text = create_stream("tumbling_stream(1 year)");
  text.run("INSERT INTO s(time) VALUES (' Now ')");
  CHECK(text.query_text("SELECT typeof(time), abs(epoch(time) - strftime('%s')) < 60 FROM s") ==
        "text|1");

  Database numbers = create_stream("tumbling_stream(1 year, unit=ms)");
  numbers.run("INSERT INTO s(time) VALUES (0), ('now')");
  CHECK(numbers.query_text("SELECT abs(time / 1000 - strftime('%s')) < 60 FROM s") == "1");
}

TEST_CASE("from=now stays the moment of creation") {
  Database db = create_stream("tumbling_stream(1 second, from=now)");
  db.run("UPDATE s_state SET value = 1000 * 1000000 WHERE name = 'created'; VACUUM");
  db.run("INSERT INTO s(time) VALUES (999), (1000), (1001)");
  CHECK(db.query_text("SELECT window_start FROM s_windows") == "1000");
}

TEST_CASE("wrong arguments of a stream are named, and leave no table behind") {
  Database db;
  const auto query_error = [&db](const std::string& arguments) {
    return db.query_error_message("CREATE VIRTUAL TABLE s USING hopping_stream(" + arguments + ")");
  };
  CHECK_THAT(query_error("4"), contains_substring("use hopping_stream(size, hop)"));
  CHECK_THAT(query_error("2, 4"), contains_substring("is longer than size"));
  CHECK_THAT(query_error("4, 2, stats=increase"),
             contains_substring("'increase' is not a statistic offered here"));
  CHECK_THAT(query_error("4, 2, stats=sum:SUM"), contains_substring("twice"));
  CHECK_THAT(query_error("4, 2, lateness=1 month"), contains_substring("in months"));
  CHECK_THAT(query_error("4, 2, lateness=-1"), contains_substring("lateness '-1'"));
  CHECK_THAT(query_error("4, 2, max_events=0"), contains_substring("max_events '0'"));
  CHECK_THAT(query_error("4, 2, empty=keep"),
             contains_substring("the options are") && contains_substring("rejects="));
  CHECK(db.query_text("SELECT count(*) FROM sqlite_master") == "0");
}

TEST_CASE("a stream takes nothing but inserts") {
  Database db = create_stream("tumbling_stream(10)");
  db.run("INSERT INTO s(time) VALUES (1)");
  CHECK_THAT(db.query_error_message("UPDATE s SET value = 1"),
             contains_substring("takes only INSERT"));
  CHECK_THAT(db.query_error_message("DELETE FROM s"), contains_substring("takes only INSERT"));
  CHECK_THAT(db.query_error_message("ALTER TABLE s RENAME TO t"),
             contains_substring("cannot rename"));
  CHECK(db.query_text("SELECT time FROM s") == "1");
}

}  // namespace
}  // namespace hopper::test
