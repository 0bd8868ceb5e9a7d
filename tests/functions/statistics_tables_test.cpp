// The one-pass tables as SQL sees them: columns, arguments and joins.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

Database requests() {
  Database db;
  db.run(R"(CREATE TABLE t(ts, v, host COLLATE NOCASE);
            INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'A'), (5, 40, 'b'), (6, NULL, 'b');
            CREATE VIEW series AS SELECT timeseries(ts, v, host) AS s FROM t)");
  return db;
}

TEST_CASE("the one-pass tables show eight statistics") {
  Database db = requests();
  const auto columns = [&db](const std::string& table) {
    return db.query_text("SELECT group_concat(name, ' ') FROM pragma_table_info(?)", {table});
  };
  const std::string statistics = "count sum avg min max median stddev stddevpop";
  for (const std::string kind : {"hopping", "tumbling", "cumulative", "session"}) {
    CHECK(columns(kind + "_stats") == "key window_start window_end " + statistics);
  }
  CHECK(columns("rolling_stats") == "key time value " + statistics);
}

TEST_CASE("every percentile has its own column") {
  Database db = requests();
  std::string columns = "p999";
  std::string calls = "percentile(v, 99.9)";
  for (int percent = 1; percent < 100; ++percent) {
    columns += ", p" + std::to_string(percent);
    calls += ", percentile(v, " + std::to_string(percent) + ")";
  }
  CHECK(
      db.run("SELECT " + columns + " FROM tumbling_stats((SELECT timeseries(ts, v) FROM t), 9)") ==
      db.run("SELECT " + calls + " FROM t"));
}

TEST_CASE("thousands of keys keep their own events, in order") {
  Database db;
  db.run(
      R"(CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
            SELECT nullif(i % 7, 0) AS ts, i * 1.0 AS v, 'a rather long key ' || (i * i % 9973) AS k FROM n)");
  const bool same =
      db.run(
          "SELECT key, time, value FROM rolling_stats((SELECT timeseries(ts, v, k) FROM t), 1)") ==
      db.run("SELECT k, ts, v FROM t WHERE ts NOT NULL ORDER BY k, ts, v");
  CHECK(same);
}

TEST_CASE("a series for each group honours the group's collation") {
  CHECK(requests().query_text(R"(SELECT lower(g.host), w.count, w.sum
                           FROM (SELECT host, timeseries(ts, v) AS s FROM t GROUP BY host) AS g,
                                tumbling_stats(g.s, 4) AS w)") == "a|2|30.0; b|2|40.0");
}

TEST_CASE("one cursor serves series and settings that change from row to row") {
  Database db = requests();
  CHECK(db.query_text(R"(SELECT w.window_start, w.median
                   FROM (SELECT timeseries(ts, v) AS s, 4 AS size FROM t
                         UNION ALL SELECT NULL, 4
                         UNION ALL SELECT timeseries('2024-01-02 03:04', 7), '1 day'
                         UNION ALL SELECT timeseries(ts, -v), 8 FROM t) AS g,
                        tumbling_stats(g.s, g.size) AS w)") ==
        "0|15.0; 4|40.0; 2024-01-02|7.0; 0|-20.0");
}

TEST_CASE("a one-pass table joins, sorts and takes OR like any other") {
  Database db = requests();
  const std::string windows = " tumbling_stats((SELECT s FROM series), 2) ";
  CHECK(db.query_text("SELECT key FROM" + windows + "WHERE window_start = 0 OR count_values = 0") ==
        "a; b");
  CHECK(db.query_text("SELECT key FROM" + windows + "WHERE key IN ('b', 'A') ORDER BY sum DESC") ==
        "b; A; b");
  CHECK(db.query_text("SELECT t.ts, w.sum FROM t LEFT JOIN" + windows +
                      "AS w ON w.window_start = t.ts ORDER BY 1") ==
        "1|NULL; 2|20.0; 5|NULL; 6|NULL");
  CHECK(db.query_text("SELECT a.key, b.key FROM" + windows + "AS a JOIN" + windows +
                      "AS b ON a.window_end = b.window_start ORDER BY a.window_end") ==
        "a|A; A|b; b|b");
  CHECK(
      db.query_text(R"(SELECT DISTINCT "hopper argument 1" = s, "hopper argument 2" FROM series,)" +
                    windows) == "1|2");
}

TEST_CASE("rows are produced as they are asked for") {
  CHECK(requests().query_text(
            R"(SELECT window_start, count FROM tumbling_stats((SELECT s FROM series), 1,
                           'empty=keep', 'from=1', 'to=9000000000000000000') LIMIT 2)") ==
        "1|0; 2|1");
}

TEST_CASE("start_epoch and end_epoch give the bounds of text windows as numbers") {
  Database db;
  const std::string series = "((SELECT timeseries('1970-01-02 00:00:30', 1)), '1 minute')";
  const std::string select = "SELECT start_epoch, end_epoch FROM ";
  CHECK(db.query_text(select + "tumbling_stats" + series) == "86400|86460");
  CHECK(db.query_text(select + "session_stats" + series) == "86430|86490");
  CHECK(db.query_text(select + "rolling_stats" + series) == "86370|86430");
}

TEST_CASE("wrong arguments of a one-pass table are named") {
  Database db = requests();
  const auto error = [&db](const std::string& table, const std::string& arguments) {
    return db.query_error_message("SELECT * FROM " + table + "((SELECT s FROM series)" + arguments +
                                  ")");
  };
  CHECK_THAT(error("hopping_stats", ", 4"),
             contains_substring("call hopping_stats(series, size, hop)"));
  CHECK_THAT(error("hopping_stats", ", 2, 4"), contains_substring("hop 4 is longer than size 2"));
  CHECK_THAT(error("cumulative_stats", ", 4, 2, 'empty=keep'"),
             contains_substring("unknown option 'empty'"));
  CHECK_THAT(error("tumbling_stats", ", 4, 'empty=fill'"), contains_substring("use empty=keep"));
  CHECK_THAT(error("session_stats", ", 0"), contains_substring("session_stats: gap 0"));
  CHECK_THAT(error("rolling_stats", ", '1 month', 'align=center'"),
             contains_substring("cannot halve"));
  CHECK_THAT(error("session_stats", ", 9223372036854775807"),
             contains_substring("cannot be represented"));
  CHECK_THAT(error("rolling_stats", ", '0 rows'"), contains_substring("whole number above zero"));
  CHECK_THAT(error("rolling_stats", ", '2 rows', 'closed=both'"),
             contains_substring("closed=both does not"));
  CHECK_THAT(error("rolling_stats", ", '2 rows', 'closed=none'"),
             contains_substring("closed=none does not"));
  CHECK_THAT(error("rolling_stats", ", 2, 'origin=0'"), contains_substring("closed="));
}

TEST_CASE("an option from a table that is joined later never takes its default") {
  Database db = requests();
  CHECK_THAT(
      db.query_error_message(
          R"(SELECT * FROM tumbling_stats((SELECT s FROM series), 4, 'origin=' || t.ts)
                         CROSS JOIN t)"),
      contains_substring("an argument is missing") || contains_substring("no query solution"));
}

}  // namespace
}  // namespace hopper::test
