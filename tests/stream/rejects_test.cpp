// Events that cannot be counted.

#include <cstdint>
#include <string>

#include "stream/stream_fixture.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

TEST_CASE("an event that would leave the buffer too full closes no window") {
  Database db = create_stream("hopping_stream(10, 5, max_events=2, stats=count)");
  db.run("INSERT INTO s(time) VALUES (6), (7)");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES (10)"),
             contains_substring("the buffer is full"));
  CHECK(query_state(db) == "2; 7");
  db.run("INSERT INTO s(time) VALUES (15)");
  CHECK(db.query_text("SELECT window_end, count FROM s_windows") == "10|2; 15|2");
}

TEST_CASE("an event that cannot be counted in full is refused with its remedy") {
  Database db = create_stream("hopping_stream(10 s, 5 s, max_events=2)");
  db.run("INSERT INTO s(time, value) VALUES (11, 1), (12, 1)");
  const auto query_error = [&db](const std::string& event) {
    return db.query_error_message("INSERT INTO s(time, value) VALUES " + event);
  };
  CHECK_THAT(query_error("(9, 1)"), contains_substring("at 9 is late") &&
                                        contains_substring("lateness=") &&
                                        contains_substring("rejects=keep"));
  CHECK_THAT(query_error("(13, 1)"),
             contains_substring("full") && contains_substring("max_events=2"));
  CHECK_THAT(query_error("(9e10, 1)"),
             contains_substring("ahead") && contains_substring("max_ahead="));
  CHECK_THAT(query_error("(NULL, 1)"), contains_substring("the time is missing"));
  CHECK_THAT(query_error("(13, 'slow')"), contains_substring("'slow' is not a number"));
  CHECK_THAT(query_error("('2024-01-01', 1)"), contains_substring("earlier times are numbers"));
  CHECK_THAT(query_error("(20, 1), (3, 1)"), contains_substring("late"));
  CHECK(query_state(db) == "2; 12");
  CHECK(db.query_text("SELECT count(*) FROM s_windows") == "0");
}

TEST_CASE("with rejects=keep, a late event joins the windows that are still open") {
  Database db = create_stream("hopping_stream(10, 5, rejects=keep, max_events=2, stats=sum)");
  db.run(R"(INSERT INTO s(time, value, key) VALUES
              (11, 1, 'a'), (1, '2', 'a'), (6, 4, 'a'), (7, 8, 'a'), (12, 16, 'a'), (x'00', 1, 'b');
            INSERT INTO s(heartbeat) VALUES (20))");
  CHECK(db.query_text("SELECT quote(time), quote(value), key, reason FROM s_rejects") ==
        "1|'2'|a|late; 6|4|a|late; 7|8|a|full; 12|16|a|full; X'00'|1|b|unreadable");
  CHECK(db.query_text("SELECT window_start, sum FROM s_windows") == "5|5.0; 10|1.0");
}

TEST_CASE("each window has just the events that came before it closed") {
  Random random(GENERATE(range(0, 8)));
  Rows events;
  for (int i = 0; i < 2000; ++i) {
    const std::int64_t delay = random.chance(0.03) ? random.between(0, 90) : 0;
    events.push_back({i / 4 - delay, random.chance(0.1) ? Cell() : Cell(random.fraction()),
                      random.between(0, 1)});
  }
  Database db = create_stream("hopping_stream(60, 5, rejects=keep, stats=count:median:stddev:mad)");
  db.run("CREATE TABLE log(time, value, key)");
  db.insert("log", events);
  db.insert("s(time, value, key)", events);
  db.run("INSERT INTO s(heartbeat) VALUES (1000)");
  CHECK(db.run("SELECT * FROM s_windows WHERE count > 0") == db.run(R"(
      SELECT key, window_start, window_end, count(*), median(value), stddev(value), mad(value)
      FROM (SELECT *, max(time) OVER (ORDER BY rowid) AS watermark FROM log), hopping(time, 60, 5)
      WHERE window_end > watermark GROUP BY window_end, key ORDER BY window_end, key)"));
  CHECK(db.query_value("SELECT count(*) FROM s_rejects").integer() > 20);
}

TEST_CASE("a bad heartbeat is always an error") {
  Database db = create_stream("tumbling_stream(10 s, rejects=keep)");
  CHECK_THAT(db.query_error_message("INSERT INTO s(heartbeat) VALUES ('soon')"),
             contains_substring("'soon'"));
  CHECK_THAT(db.query_error_message("INSERT INTO s(heartbeat) VALUES ('9000-01-01')"),
             contains_substring("ahead"));
  CHECK_THAT(db.query_error_message("INSERT INTO s(heartbeat, key) VALUES (1, 1)"),
             contains_substring("insert it as a separate row"));
}

TEST_CASE("max_ahead applies only to dates and Unix times") {
  CHECK(create_stream("tumbling_stream(10)")
            .query_error_message("INSERT INTO s(time) VALUES (9e15)") == "no error");
  CHECK(create_stream("tumbling_stream(10 s, max_ahead=NONE)")
            .query_error_message("INSERT INTO s(time) VALUES ('9000-01-01')") == "no error");
  CHECK_THAT(create_stream("tumbling_stream(10, max_ahead=1 day)")
                 .query_error_message("INSERT INTO s(time) VALUES (9e10)"),
             contains_substring("ahead"));
}

TEST_CASE("an event whose window could never be written is refused at once") {
  Database db = create_stream("tumbling_stream(1 day, max_ahead=none)");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES ('9999-12-31')"),
             contains_substring("after the year 9999"));
}

TEST_CASE("a key longer than SQLite's limit on a row is refused") {
  Database db = create_stream("tumbling_stream(10)");
  sqlite3_limit(db.handle(), SQLITE_LIMIT_LENGTH, 1000);
  CHECK_THAT(db.query_error_message("INSERT INTO s(time, key) VALUES (1, zeroblob(990))"),
             contains_substring("too big"));
  db.run("INSERT INTO s(time, key) VALUES (1, zeroblob(600)), (2, zeroblob(600)), (10, 1)");
  CHECK(db.query_text("SELECT length(key), count FROM s_windows") == "600|2");
}

TEST_CASE("OR IGNORE skips an event that cannot be counted, and OR FAIL keeps those before it") {
  const std::string event = GENERATE("(1, 1)", "(12, 'slow')", "(NULL, 1)", "(9e10, 1)");
  CAPTURE(event);
  const std::string insert = " INTO s(time, value) VALUES (11, 1), " + event + ", (13, 1)";
  Database db = create_stream("tumbling_stream(10 s)");
  CHECK_THAT(db.query_error_message("INSERT" + insert), contains_substring("rejects=keep"));
  CHECK(sqlite3_errcode(db.handle()) != SQLITE_CONSTRAINT);
  CHECK_THAT(db.query_error_message("INSERT OR FAIL" + insert), contains_substring("rejects=keep"));
  CHECK(db.query_text("SELECT time FROM s") == "11");
  db.run("INSERT OR IGNORE" + insert);
  CHECK(db.query_text("SELECT time FROM s") == "11; 11; 13");
}

TEST_CASE("max_events counts partial results") {
  Database db =
      create_stream("tumbling_stream(10, group_by(k), sum(v), max_events=2, rejects=keep)");
  db.run(
      "INSERT INTO s VALUES (1, 'a', 1), (2, 'b', 2), (3, 'a', 4), (4, 'c', '8'), (10, 'c', 16)");
  CHECK(db.query_text("SELECT time, k, quote(v), reason FROM s_rejects") == "4|c|'8'|full");
  CHECK(db.query_text("SELECT k, v_sum FROM s_windows") == "a|5.0; b|2.0");
  CHECK(query_state(db) == "1; 10");
}

TEST_CASE("a late event joins the open windows of partial results and of its own key") {
  Random random(GENERATE(range(0, 2)));
  const std::string measure = GENERATE("stddev(value)", "median(value)");
  const std::string scope = GENERATE("global", "key");
  Rows events;
  for (int i = 0; i < 1500; ++i) {
    events.push_back({i / 4 - (random.chance(0.03) ? random.between(0, 90) : 0),
                      random.between(0, 1), random.fraction()});
  }
  Database db = create_stream("hopping_stream(60, 5, group_by(key), count(*), " + measure +
                              ", rejects=keep, watermark_scope=" + scope + ")");
  db.run("CREATE TABLE log(time, key, value)");
  db.insert("log", events);
  db.insert("s", events);
  db.run("INSERT INTO s(heartbeat) VALUES (1000)");
  CHECK(db.run("SELECT * FROM s_windows WHERE count > 0 ORDER BY window_end, key") ==
        db.run("SELECT key, window_start, window_end, count(*), " + measure + R"( FROM (SELECT *,
          max(time) OVER (PARTITION BY key * (? = 'key') ORDER BY rowid) AS watermark FROM log),
          hopping(time, 60, 5)
        WHERE window_end > watermark GROUP BY window_end, key ORDER BY window_end, key)",
               {scope}));
}

TEST_CASE("a sketch that cannot be merged is rejected at its insert") {
  Database db = create_stream("tumbling_stream(10, merge_sketches(sketch) AS merged)");
  db.run("INSERT INTO s SELECT 1, distinct_sketch(5); INSERT INTO s VALUES (2, NULL)");
  CHECK_THAT(db.query_error_message("INSERT INTO s SELECT 3, percentile_sketch(5)"),
             contains_substring("sketch is a percentile_sketch"));
  CHECK_THAT(db.query_error_message("INSERT INTO s VALUES (3, x'0102')"),
             contains_substring("unreadable event"));
  db.run("INSERT INTO s SELECT 4, distinct_sketch(6); INSERT INTO s(heartbeat) VALUES (10)");
  CHECK(db.query_text("SELECT estimate_distinct(merged) FROM s_windows") == "2");
}

}  // namespace
}  // namespace hopper::test
