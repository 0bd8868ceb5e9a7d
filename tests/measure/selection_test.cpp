// mode, arg_min and arg_max, which select a value of any type. The oracle is plain SQL.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

constexpr int kRowCount = 150;

/// Creates t(ts, x, y), where ts counts from 1.
Database create_database(Random& random) {
  const Row any_values{{},  "",   2,   2.0, -7,    0.5,        std::int64_t{1} << 60,
                       "2", "ab", "a", "A", 1e300, Blob{"ab"}, "a text of more than 16 bytes"};
  const std::int64_t distinct_count = random.one_of({0, 1, 3, 40, 1000});
  const std::int64_t slope = random.between(-1, 1);
  const std::int64_t noise = random.one_of({0, 2, 50});
  Rows rows;
  for (int i = 0; i < kRowCount; ++i) {
    rows.push_back({distinct_count == 0 ? random.one_of(any_values)
                                        : random.between(1, distinct_count) + slope * (i / 9),
                    random.chance(0.2) ? Cell() : slope * i + random.between(0, noise)});
  }
  Database db;
  db.run("CREATE TABLE t(ts INTEGER PRIMARY KEY, x, y)");
  db.insert("t(x, y)", rows);
  return db;
}

/// mode, arg_min and arg_max for each row of `frames`, a query of `first_ts` and `last_ts`.
Rows query_expected_results(Database& db, const std::string& frames) {
  // 2 and 2.0 are one value, which is an INTEGER if any of its rows is.
  return db.run(std::format(
      R"(SELECT (SELECT coalesce(min(x) FILTER (WHERE typeof(x) = 'integer'), x)
                 {0} AND x <> '' GROUP BY x ORDER BY count(*) DESC, x),
                (SELECT x {0} AND y NOT NULL ORDER BY y, ts),
                (SELECT x {0} AND y NOT NULL ORDER BY y DESC, ts)
         FROM ({1}))",
      "FROM t WHERE ts BETWEEN first_ts AND last_ts", frames));
}

TEST_CASE("mode, arg_min and arg_max match their definitions in rolling frames") {
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    Database db = create_database(random);
    const int size = random.one_of({1, 2, 7, 60, kRowCount});
    CAPTURE(round, size);
    const Rows expected = query_expected_results(
        db, std::format("SELECT ts - {} + 1 AS first_ts, ts AS last_ts FROM t", size));
    CHECK(db.run(std::format("SELECT mode(x) OVER w, arg_min(x, y) OVER w, arg_max(x, y) OVER w "
                             "FROM t WINDOW w AS (ORDER BY ts ROWS {} PRECEDING)",
                             size - 1)) == expected);
    CHECK(db.run(std::format("CREATE VIRTUAL TABLE r USING rolling_view(t, ts, '{} rows', mode(x), "
                             "arg_min(x, y) AS low, arg_max(x, y) AS high);"
                             "SELECT x_mode, low, high FROM r",
                             size)) == expected);
  }
}

TEST_CASE("mode, arg_min and arg_max match their definitions on grids") {
  Random random(2);
  for (int round = 0; round < 30; ++round) {
    Database db = create_database(random);
    const int hop = random.one_of({1, 5, 20});
    const std::string durations = std::format("{}, {}", hop * random.one_of({1, 3, 8}), hop);
    CAPTURE(round, durations);
    db.run(std::format(R"(
        CREATE VIRTUAL TABLE grid USING hopping_view(t, ts, {0}, {1});
        CREATE VIRTUAL TABLE live USING hopping_stream({0}, {1});
        INSERT INTO live(time, x, y) SELECT ts, x, y FROM t;
        INSERT INTO live(heartbeat) VALUES (1000))",
                       durations, "mode(x), arg_min(x, y) AS low, arg_max(x, y) AS high"));
    const Rows expected = query_expected_results(
        db, "SELECT window_start AS first_ts, window_end - 1 AS last_ts FROM grid");
    REQUIRE(std::ssize(expected) >= kRowCount / hop);
    CHECK(db.run("SELECT x_mode, low, high FROM grid") == expected);
    CHECK(db.run("SELECT x_mode, low, high FROM live_windows WHERE window_start IN "
                 "(SELECT window_start FROM grid)") == expected);
    CHECK(db.run(std::format("SELECT mode(x), arg_min(x, y), arg_max(x, y) "
                             "FROM t, hopping(t.ts, {}) GROUP BY window_start",
                             durations)) == expected);
  }
}

TEST_CASE("arg_min and arg_max compare INTEGERs beyond 2^53 exactly, and read text as numbers") {
  Database db;
  CHECK(db.query_text("SELECT arg_min(column1, column2), arg_max(column1, column2) FROM (VALUES "
                      "('a', 9007199254740993), ('b', 9007199254740992))") == "b|a");
  CHECK(db.query_text("SELECT arg_min(column1, column2), arg_max(column1, column2) FROM (VALUES "
                      "('a', '10'), ('b', ' 9 '), ('c', 'NA'))") == "b|a");
}

TEST_CASE("arg_max of a text time offers last, which gives the latest row") {
  Database db;
  db.run("CREATE TABLE t(x, day); INSERT INTO t VALUES ('a', '2024-05-02'), ('b', '2024-05-01')");
  CHECK_THAT(db.query_error_message("SELECT arg_max(x, day) FROM t"),
             contains_substring("last(x, time)"));
  CHECK(db.query_text("SELECT last(x, day) FROM t") == "a");
}

}  // namespace
}  // namespace hopper::test
