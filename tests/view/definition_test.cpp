// Mistakes in a definition, unreadable rows, limits and calls.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

Database open_with_source() {
  Database db;
  db.run(
      "CREATE TABLE t(ts, k, a, b); INSERT INTO t VALUES (1, 'x', 2, 4), (5, 'x', 6, 4), (12, 'y', "
      "1, 1)");
  return db;
}

std::string format_list(int count, std::string_view format) {
  std::string list;
  for (int i = 0; i < count; ++i)
    list += (i == 0 ? "" : ", ") + std::vformat(format, std::make_format_args(i));
  return list;
}

TEST_CASE("a mistake is an error at CREATE whose remedy works") {
  struct Mistake {
    const char* wrong;
    const char* message;
    const char* corrected;
  };
  const auto [wrong, message, corrected] = GENERATE(values<Mistake>({
      {"tumbling_view(t, ts, 10, sum(a) / sum(b) AS r)",
       "declare sum(a) AS m1, sum(b) AS m2, and compute m1 / m2",
       "tumbling_view(t, ts, 10, sum(a) AS m1, sum(b) AS m2)"},
      {"tumbling_view(t, ts, 10, locf(avg(a)) AS r)",
       "declare avg(a) AS m1, and query locf(m1) OVER", "tumbling_view(t, ts, 10, avg(a) AS m1)"},
      {"tumbling_view(t, ts, 10, sum(a + b))", "write sum(a + b) AS name",
       "tumbling_view(t, ts, 10, sum(a + b) AS name)"},
      {"tumbling_view(t, ts, 10, medain(a))", "unknown measure 'medain'",
       "tumbling_view(t, ts, 10, median(a))"},
      {"tumbling_view(t, ts, 10, sum(\"c\"))", "its columns are ts, k, a, b",
       "tumbling_view(t, ts, 10, sum(\"a\"))"},
      {"tumbling_view(t, ts, 10, group_by(k), sum(a) AS K)", "two columns would be named 'K'",
       "tumbling_view(t, ts, 10, group_by(k), sum(a) AS s)"},
      {"rolling_view(t, ts, 10, sum(a) AS b)", "two columns would be named 'b'",
       "rolling_view(t, ts, 10, sum(a) AS s)"},
      {"hopping_view(t, ts, 10, sum(a))", "write hopping_view(source, time, size, hop",
       "hopping_view(t, ts, 10, 5, sum(a))"},
      {"hopping_view(t, ts, 5, 10, sum(a))", "is longer than",
       "hopping_view(t, ts, 10, 5, sum(a))"},
      {"tumbling_view(t, ts, 10, lag(a))", "use it in a rolling_view",
       "rolling_view(t, ts, 10, lag(a))"},
      {"session_view(t, ts, 10, sum(a) OVER 20 AS s)", "use a hopping_view",
       "hopping_view(t, ts, 10, 5, sum(a) OVER 20 AS s)"},
      {"tumbling_view(t, ts, 10, sum(a) OVER '3 rows' AS s)", "only a rolling_view",
       "rolling_view(t, ts, 10, sum(a) OVER '3 rows' AS s)"},
      {"rolling_view(t, ts, unbounded, align=center, sum(a))", "remove align=center",
       "rolling_view(t, ts, unbounded, sum(a))"},
      {"tumbling_view(t, ts, 10, percentile(a, b))", "is not a literal",
       "tumbling_view(t, ts, 10, percentile(a, 90))"},
      {"tumbling_view(t, ts, 10, sum(a), timezon=UTC)",
       "timezone=", "tumbling_view(t, ts, 10, sum(a), unit=s, timezone=UTC)"},
      {"tumbling_view(missing, ts, 10, sum(a))", "no such table or view: 'missing'",
       "tumbling_view(main.t, 'ts', 10, sum(a))"},
  }));
  Database db = open_with_source();
  db.run("BEGIN");
  CHECK_THAT(db.query_error_message(std::format("CREATE VIRTUAL TABLE v USING {}", wrong)),
             contains_substring(message));
  CHECK(db.query_text("COMMIT; SELECT name FROM sqlite_master") == "t");
  CHECK(db.query_value(std::format("CREATE VIRTUAL TABLE v USING {}; SELECT count(*) > 1 FROM v",
                                   corrected)) == 1);
}

TEST_CASE("an unreadable row fails only the queries that read it, and is named") {
  Database db = open_with_source();
  db.run("UPDATE t SET a = 'timeout' WHERE ts = 12");
  db.run(
      "CREATE VIRTUAL TABLE report USING tumbling_view(t, ts, 10, group_by(k), sum(a), sum(b), "
      "sum(a) FILTER (WHERE k = 'x') AS filtered)");
  CHECK_THAT(db.query_error_message("SELECT * FROM report"),
             contains_substring("tumbling_view report: in a: value 'timeout' is not a number"));
  CHECK(db.query_text("SELECT b_sum, filtered FROM report") == "8.0|8.0; 1.0|NULL");
  CHECK(db.query_text("SELECT a_sum FROM report WHERE k = 'x'") == "8.0");
  db.run("UPDATE t SET ts = 'soon' WHERE ts = 12");
  CHECK_THAT(db.query_error_message("SELECT b_sum FROM report"),
             contains_substring("report: in ts: cannot read 'soon'"));
}

TEST_CASE("names and strings in a definition stay text") {
  Database db;
  db.run(R"(CREATE TABLE "a""; DROP TABLE x; --"("order", " my, key ", "v) --");
            INSERT INTO "a""; DROP TABLE x; --" VALUES (1, 'it''s', 2), (2, ')', 3);
            CREATE VIRTUAL TABLE "v'"" x" USING tumbling_view("a""; DROP TABLE x; --", order, 10, /* a, ) comment */
              group_by([my, key]), where(" my, key " <> ')'), sum("v) --") AS 'to"tal', columnstore=on))");
  CHECK(db.query_text(R"(SELECT "my, key", "to""tal" FROM "v'"" x")") == "it's|2.0");
}

TEST_CASE("a view takes 32 keys and 500 measures, and refuses more") {
  Database db = open_with_source();
  const auto create = [&db](int key_count, int measure_count) {
    return db.query_error_message(
        std::format("CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, group_by({}), {})",
                    format_list(key_count, "k || {0} AS k{0}"),
                    format_list(measure_count, "sum(a + {0}) AS m{0}")));
  };
  CHECK_THAT(create(33, 1), contains_substring("limit of 32"));
  CHECK_THAT(create(1, 501), contains_substring("limit of 500"));
  REQUIRE(create(32, 500) == "no error");
  const Rows rows = db.run("SELECT * FROM v");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].back() == 1006.0);
  CHECK(db.query_text("SELECT k31, m499, CASE WHEN m0 = 1 THEN m400 END FROM v(20)") ==
        "x31|1006.0|NULL; y31|500.0|401.0");
}

TEST_CASE("a measure beyond the 63rd column is read only if it is named") {
  Database db = open_with_source();
  db.run(
      std::format("CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, {}, sum(k) AS unreadable)",
                  format_list(70, "sum(a + {0}) AS m{0}")));
  CHECK(db.query_text("SELECT start_epoch, m69 FROM v") == "0|146.0; 10|70.0");
  CHECK_THAT(db.query_error_message("SELECT unreadable FROM v"),
             contains_substring("'x' is not a number"));
}

TEST_CASE("a call replaces the durations in their order, and then any options") {
  Database db = open_with_source();
  db.run("CREATE VIRTUAL TABLE v USING hopping_view(t, ts, 4, 4, empty=keep, origin=1, count(*))");
  CHECK(db.query_text("SELECT window_start, count FROM v") == "1|1; 5|1; 9|1");
  CHECK(db.query_text("SELECT window_start, count FROM v(8)") == "-3|1; 1|2; 5|2; 9|1");
  CHECK(db.query_text("SELECT window_start, count FROM v(3, 3, 'ORIGIN=0')") ==
        "0|1; 3|1; 6|0; 9|0; 12|1");
  CHECK(db.query_text("SELECT window_start FROM v(3, 3, 'empty=drop')") == "1; 4; 10");
  CHECK(db.query_text("SELECT size, (SELECT count(*) FROM v(size, size)) FROM (SELECT 4 AS size "
                      "UNION ALL SELECT 20)") == "4|3; 20|1");
  CHECK_THAT(db.query_error_message("SELECT * FROM v('columnstore=on')"),
             contains_substring("the options are"));
}

TEST_CASE("an IN whose affinity SQLite drops is an error whose remedy works") {
  Database db;
  db.run(
      "CREATE TABLE t(ts, k TEXT); INSERT INTO t VALUES (1, '02'); CREATE TABLE s(k INTEGER, n);"
      "INSERT INTO s VALUES (2, 1); CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, "
      "group_by(k), count(*))");
  CHECK_THAT(db.query_error_message("SELECT k FROM v WHERE (k, count) IN (SELECT k, n FROM s)"),
             contains_substring(R"(write +"k")"));
  CHECK(db.query_text("SELECT k FROM v WHERE (+k, count) IN (SELECT k, n FROM s)") == "02");
}

TEST_CASE("a view is read-only") {
  Database db = open_with_source();
  db.run("CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, count(*))");
  const char* sql = GENERATE("INSERT INTO v(count) VALUES (1)", "DELETE FROM v",
                             "UPDATE v SET hopper_command = 'refresh'");
  CHECK_THAT(db.query_error_message(sql), contains_substring("read-only"));
  CHECK_THAT(db.query_error_message("INSERT INTO v(hopper_command) VALUES ('refresh')"),
             contains_substring("columnstore=on"));
}

TEST_CASE("the rules about all times of a source hold under any condition") {
  Database db;
  db.run(R"(CREATE TABLE years AS SELECT column1 AS ts FROM (VALUES (2019), (2020));
            CREATE TABLE seconds AS SELECT column1 AS ts FROM (VALUES (5), (2019), (2020), (9000));
            CREATE TABLE days AS SELECT column1 AS ts FROM (VALUES ('2024-05-01'), ('2024-05-02'));
            CREATE VIRTUAL TABLE y USING tumbling_view(years, ts, '1 minute', count(*));
            CREATE VIRTUAL TABLE s USING tumbling_view(seconds, ts, '1 minute', count(*));
            CREATE VIRTUAL TABLE d USING rolling_view(days, ts, 20, count(*)))");
  CHECK_THAT(db.query_error_message("SELECT * FROM y"), contains_substring("2019"));
  CHECK(db.query_value("SELECT count FROM s WHERE start_epoch = 1980") == 2);
  CHECK_THAT(db.query_error_message("SELECT * FROM d"),
             contains_substring("'20 rows' or '20 days'"));
  CHECK(db.query_text("SELECT count FROM d('20 days')") == "1; 2");
}

}  // namespace
}  // namespace hopper::test
