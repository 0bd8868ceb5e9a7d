// Streams with keys and measures, and `open_windows`.

#include <string>

#include "stream/stream_fixture.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

TEST_CASE("a stream's columns are its time, its keys and its inputs, as they were inserted") {
  Database db = create_stream(R"(tumbling_stream(10, median(x), group_by("a b" AS k), first(y),
      count(DISTINCT X) AS n, max(time) AS newest, count("a b") AS keyed))");
  CHECK(db.query_text("SELECT name FROM pragma_table_info('s')") == "time; a b; x; y");
  CHECK(db.query_text("SELECT name FROM pragma_table_info('s_rejects')") ==
        "time; a b; x; y; reason");
  db.run("INSERT INTO s VALUES (1, 1.0, '2', x'00'), (2, 1, 2, ''), (3, 1, 2.0, 'c')");
  CHECK(db.query_text(R"(SELECT quote("a b"), quote(x), quote(y) FROM s)") ==
        "1.0|'2'|X'00'; 1|2|''; 1|2.0|'c'");
  db.run("INSERT INTO s(heartbeat) VALUES (10)");
  CHECK(db.query_text("SELECT k, x_median, hex(y_first), n, newest, keyed FROM s_windows") ==
        "1.0|2.0|00|2|3.0|3");
}

TEST_CASE("a stream may have keys and no measures") {
  Database db = create_stream("session_stream(5, group_by(k))");
  db.run("INSERT INTO s VALUES (1, 'a'), (6, 'a'); INSERT INTO s(heartbeat) VALUES (11)");
  CHECK(db.query_text("SELECT count(*) FROM s_windows") == "0");
  CHECK(db.query_text("INSERT INTO s(heartbeat) VALUES (12); SELECT * FROM s_windows") == "a|1|11");
}

TEST_CASE("a definition that a stream cannot compute is an error with its remedy") {
  const auto [arguments, expected] = GENERATE(table<std::string, std::string>(
      {{"avg(status >= 500) AS e", "INSERT INTO stream(time, x) SELECT time, status >= 500"},
       {"group_by(lower(a) AS a), count(*)", "SELECT time, lower(a)"},
       {"count(*) FILTER (WHERE a > 1) AS n", "CASE WHEN a > 1 THEN 1 END"},
       {"avg(x) OVER '1 hour' AS m", "rolling_view over the stream's _windows table"},
       {"avg(x) OFFSET 10 AS m", "rolling_view over the stream's _windows table"},
       {"increase(x)", "tumbling_view"},
       {"lag(x)", "rolling_view"},
       {"count(*), where(x > 0)", "WHERE x > 0"},
       {"count(*), stats=sum", "write each statistic as a measure"},
       {"max(heartbeat)", "reserves the column name 'heartbeat'"},
       {"count(*), sum(x) AS count", "two columns would be named 'count'"},
       {"count(*), watermark_scope=host", "global"}}));
  CAPTURE(arguments);
  Database db;
  CHECK_THAT(
      db.query_error_message("CREATE VIRTUAL TABLE s USING tumbling_stream(10, " + arguments + ")"),
      contains_substring(expected));
  CHECK(db.query_text("SELECT count(*) FROM sqlite_master") == "0");
}

TEST_CASE("the remedies for an expression and a FILTER give the values of a view") {
  Database db = create_stream("tumbling_stream(10, avg(x), count(y))");
  CHECK(db.query_text(R"(INSERT INTO s(time, x, y)
      SELECT column1, column2 >= 500, CASE WHEN column2 > 200 THEN 1 END
      FROM (VALUES (1, 200), (2, 404), (3, 500), (4, 200), (10, 200));
      SELECT x_avg, y_count FROM s_windows)") == "0.25|2");
}

TEST_CASE("distinct values that have expired do not change later counts") {
  const std::string scope = GENERATE("global", "key");
  Database db = create_stream(
      "hopping_stream(20000, 10000, count(DISTINCT user) AS n, first(user), "
      "watermark_scope=" +
      scope + ")");
  db.run(R"(WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 140000)
            INSERT INTO s SELECT i, 'user' || i FROM n)");
  CHECK(db.query_text(R"(SELECT count(*) FROM s_windows
                         WHERE n = 20000 AND user_first = 'user' || window_start)") == "13");
}

TEST_CASE("open_windows shows the events of the current transaction") {
  Database db = create_stream("cumulative_stream(30, 10, sum(v))");
  db.run(
      "CREATE VIRTUAL TABLE temp.s_open USING open_windows(s); BEGIN; INSERT INTO s VALUES (11, "
      "2)");
  CHECK(db.query_text("SELECT * FROM s_open") == "0|20|2.0; 0|30|2.0");
  CHECK(db.query_text("ROLLBACK; SELECT count(*) FROM s_open") == "0");
  CHECK_THAT(db.query_error_message("DELETE FROM s_open"),
             contains_substring("may not be modified"));
}

TEST_CASE("a join with open_windows gives the rows of a join with a plain table") {
  Database db = create_stream("hopping_stream(20, 10, group_by(k), count(*))");
  db.run(R"(CREATE VIRTUAL TABLE s_open USING open_windows(s);
      INSERT INTO s VALUES (1, 'a'), (2, 'A'), (3, 1), (4, '01'), (5, NULL), (6, 2.5), (7, 'a');
      CREATE TABLE plain AS SELECT * FROM s_open;
      CREATE TABLE t(n NUMERIC);
      INSERT INTO t VALUES ('a'), (1), (NULL), (2.5), (0), (10), ('a'))");
  const std::string condition =
      GENERATE("k = n", "k IS n", "k = +n", "k = n COLLATE NOCASE", "window_start = n + 0",
               "k IN (SELECT n FROM t)", "(k = n OR count = n)");
  CAPTURE(condition);
  const std::string query = " ON " + condition + " ORDER BY t.rowid, quote(k), window_start + 0";
  CHECK(db.run("SELECT * FROM t LEFT JOIN s_open" + query) ==
        db.run("SELECT * FROM t LEFT JOIN plain" + query));
}

TEST_CASE("open_windows names what is wrong with its stream, and can always be dropped") {
  const TemporaryDirectory directory;
  Database db(directory.path("stream.db"));
  db.run(R"(CREATE TABLE t(x); CREATE VIRTUAL TABLE s USING tumbling_stream(10);
            CREATE VIRTUAL TABLE s_open USING open_windows("s"))");
  CHECK_THAT(db.query_error_message("CREATE VIRTUAL TABLE o USING open_windows(t)"),
             contains_substring("'t' is not a stream"));
  CHECK_THAT(db.query_error_message("CREATE VIRTUAL TABLE o USING open_windows"),
             contains_substring("open_windows(live)"));
  db.run(
      "SELECT * FROM s_open; DROP TABLE s; CREATE VIRTUAL TABLE s USING tumbling_stream(10, "
      "stats=sum)");
  CHECK_THAT(db.query_error_message("SELECT * FROM s_open"), contains_substring("other columns"));
  db.run("DROP TABLE s");
  Database reopened(directory.path("stream.db"));
  CHECK_THAT(reopened.query_error_message("SELECT * FROM s_open"),
             contains_substring("'s' is not a stream"));
  CHECK(reopened.query_error_message("DROP TABLE s_open") == "no error");
}

}  // namespace
}  // namespace hopper::test
