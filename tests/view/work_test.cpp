// How many source rows a query reads, and which version of them.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/sql_results.h"

namespace hopper::test {
namespace {

constexpr std::int64_t kRowCount = 20'000;

/// A row every 10 minutes from 2024-01-01 on, for 20 keys. The view counts each row that it visits.
void create_counted_view(Database& db, const char* time_format, const char* index_columns) {
  db.run(std::format("CREATE TABLE t AS {}SELECT {} AS ts, 'k' || (i % 20) AS k, i AS x FROM n",
                     with_integers(kRowCount),
                     std::vformat(time_format, std::make_format_args("1704067200 + 600 * i"))));
  if (*index_columns != '\0') db.run(std::format("CREATE INDEX t_index ON t({})", index_columns));
  db.run(
      "CREATE VIRTUAL TABLE v USING hopping_view(t, ts, '2h', '1h', group_by(k), where(counted(x) "
      ">= 0), count(*), first(x))");
}

TEST_CASE("conditions on bounds and keys use the source's indexes") {
  Database db;
  CallCounter counter(db);
  const char* time_format = GENERATE("{}", "datetime({}, 'unixepoch')",
                                     "strftime('%Y-%m-%dT%H:%M:%SZ', {}, 'unixepoch')");
  const auto [index_columns, condition] = GENERATE(table<const char*, const char*>({
      {"ts", "start_epoch >= 1716000000"},
      {"ts", "end_epoch BETWEEN 1710000000 AND 1710050000"},
      {"k, ts", "k = 'k3' AND start_epoch >= 1714000000"},
      {"k", "k = 'k3'"},
  }));
  create_counted_view(db, time_format, index_columns);
  CAPTURE(time_format, condition);
  const std::string sql = std::format("SELECT * FROM v WHERE {}", condition);
  CHECK(counter.count_calls(db, sql) < kRowCount / 15);
  CHECK(db.run(sql) ==
        db.run(std::format(
            "SELECT k, window_start, window_end, count, x_first FROM (SELECT *, start_epoch, "
            "end_epoch FROM v LIMIT -1 OFFSET 0) WHERE {}",
            condition)));
}

TEST_CASE("measures that look past a window read only as far as the adjacent readings") {
  Database db;
  CallCounter counter(db);
  create_counted_view(db, "{}", "ts");
  db.run(std::format(
      R"(CREATE VIRTUAL TABLE signal USING tumbling_view(t, ts, '1h', group_by(k),
           where(counted(ts) > 0), increase(x), rate(x), time_weighted_avg(x, 'linear') AS mean,
           interpolate(x), locf(x){}))",
      GENERATE(as<std::string>{}, "", ", columnstore=on")));
  const auto format_query = [](const char* source) {
    return std::format(
        "SELECT * FROM (SELECT *, start_epoch FROM {}) WHERE start_epoch BETWEEN 1710000000 AND "
        "1710030000",
        source);
  };
  CHECK(counter.count_calls(db, format_query("signal")) < kRowCount / 20);

  // The readings of one key are then further away than each margin that is tried.
  const int gap_seconds = GENERATE(0, 100'000, 1'000'000, 5'000'000, 9'000'000);
  db.run(std::format(
      "UPDATE t SET x = NULL WHERE k = 'k3' AND ts BETWEEN 1710015000 - {0} AND 1710015000 + {0}",
      gap_seconds));
  const Rows expected = db.run(format_query("signal LIMIT -1 OFFSET 0"));
  REQUIRE(expected.size() > 40);
  CHECK(db.run(format_query("signal")) == expected);
}

TEST_CASE("a repeated start reads the source a bounded number of times") {
  Database db;
  CallCounter counter(db);
  create_counted_view(db, "{}", GENERATE("", "k", "ts"));
  const char* sql = GENERATE("SELECT count(*) FROM v AS a JOIN v('6h') AS b USING (k, window_end)",
                             "SELECT count(*) FROM t LEFT JOIN v ON v.k = t.k AND t.ts >= "
                             "window_start AND t.ts < window_end",
                             "SELECT sum((SELECT max(count) FROM v WHERE x_first = t.x)) FROM t");
  CAPTURE(sql);
  CHECK(counter.count_calls(db, sql) < 4 * kRowCount);
}

TEST_CASE("a condition follows a NOCASE that the application has redefined") {
  Database db;
  // Bit 5 is the case of ASCII letters, and of Ä in UTF-8.
  const auto compare = [](void*, int a_size, const void* a, int b_size, const void* b) {
    const auto fold_case = [](const void* text, int size) {
      std::string folded(static_cast<const char*>(text), static_cast<std::size_t>(size));
      for (char& byte : folded) byte = static_cast<char>(byte | 0x20);
      return folded;
    };
    return fold_case(a, a_size).compare(fold_case(b, b_size));
  };
  REQUIRE(sqlite3_create_collation(db.handle(), "NOCASE", SQLITE_UTF8, nullptr, compare) ==
          SQLITE_OK);
  db.run(std::format(
      R"(CREATE TABLE t(ts, k TEXT COLLATE NOCASE, x);
         INSERT INTO t VALUES (1, 'Ä', 1), (2, 'ä', 2), (3, 'b', 4);
         CREATE VIRTUAL TABLE v USING {})",
      GENERATE(as<std::string>{}, "tumbling_view(t, ts, 10, group_by(k), sum(x))",
               "tumbling_view(t, ts, 10, group_by(k), sum(x), columnstore=on)",
               "window_partition(t, k, 'x,sum')")));
  CHECK(db.query_text("SELECT DISTINCT x_sum FROM v WHERE k = 'ä'") == "3.0");
  CHECK(db.query_text("SELECT (SELECT max(x_sum) FROM v WHERE v.k = t.k) FROM t") ==
        "3.0; 3.0; 4.0");
}

TEST_CASE("a rolling view returns source columns with many distinct values") {
  Database db;
  db.run(std::format(
      R"(CREATE TABLE t AS {}SELECT i AS ts, 'name ' || i AS name, CAST(i AS BLOB) AS bytes,
                                    CASE WHEN i % 3 THEN 'tag' || (i % 7) ELSE '' END AS tag FROM n;
         CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 1, count(DISTINCT name) AS names{}))",
      with_integers(kRowCount), GENERATE(as<std::string>{}, "", ", columnstore=on")));
  CHECK(db.run("SELECT * FROM v") == db.run("SELECT *, 1 FROM t"));
  CHECK(db.query_value("SELECT count(*) FROM t CROSS JOIN v USING (name)") == kRowCount);
}

TEST_CASE("ordering by the keys and then by time takes no sort") {
  Database db;
  db.run(
      "CREATE TABLE t(ts, a COLLATE NOCASE, b); CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, "
      "10, group_by(a, b), count(*))");
  const auto has_sort = [&db](const char* query) {
    return db.query_text(std::format("EXPLAIN QUERY PLAN SELECT * FROM {}", query))
        .contains("B-TREE");
  };
  CHECK_FALSE(has_sort("v ORDER BY a, b, window_start"));
  CHECK_FALSE(has_sort("v(20, 'timezone=Europe/Berlin') ORDER BY a, b, start_epoch"));
  CHECK(has_sort("v(20, 'timezone=Europe/Berlin') ORDER BY a, b, window_start"));
  CHECK(has_sort("v ORDER BY a COLLATE BINARY"));
  CHECK(has_sort("v ORDER BY b"));
}

TEST_CASE("a statement that writes the source sees one snapshot") {
  Database db;
  db.run(std::format(
      R"(CREATE TABLE t(ts, x, y); INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 4, 'c'), (14, 8, 'd');
                        CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, sum(x), max(x), sum(y){}))",
      GENERATE(as<std::string>{}, "", ", columnstore=on")));
  db.run("UPDATE t SET x = (SELECT x_sum + x_max FROM v WHERE start_epoch = ts / 10 * 10)");
  CHECK(db.query_text("SELECT x FROM t") == "11.0; 11.0; 11.0; 16.0");
  db.run(
      "UPDATE t SET y = 0; UPDATE t SET x = CASE WHEN ts < 3 THEN (SELECT x_max + ts FROM v(100)) "
      "ELSE (SELECT x_sum + ts FROM v WHERE start_epoch = 0) END");
  CHECK(db.query_text("SELECT x FROM t") == "17.0; 18.0; 36.0; 47.0");
}

}  // namespace
}  // namespace hopper::test
