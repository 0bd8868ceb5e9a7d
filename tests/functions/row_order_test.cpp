// SQLite leaves out its sort where a one-pass table has the order asked for, and only there.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

/// Keys of every type, with events across the hour that Berlin's clock repeats.
Database create_event_table(const std::string& encoding) {
  Database db;
  db.run("PRAGMA encoding = '" + encoding + R"('; CREATE TABLE t AS
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 11)
      SELECT strftime('%Y-%m-%dT%H:%M:%fZ', '2024-10-26 23:30', (i * 899.75) || ' seconds') AS ts,
             i * 7 % 5 AS v, column1 AS k
      FROM n, (VALUES (NULL), (10), (9.5), ('a'), ('B'), ('ÿ'), ('ā'), (x'00')))");
  return db;
}

TEST_CASE("ordering by key and time takes no sort") {
  const std::string from =
      GENERATE("tumbling_stats(?, 1, 'empty=keep') ORDER BY key, start_epoch",
               "hopping_stats(?, 4, 2) ORDER BY key, window_start, window_end",
               "rolling_stats(?, 2) ORDER BY key, time", "session_stats(?, 2) GROUP BY key");
  CHECK_THAT(Database().query_text("EXPLAIN QUERY PLAN SELECT key FROM " + from, {Cell()}),
             contains_substring("VIRTUAL TABLE") && !contains_substring("B-TREE"));
}

TEST_CASE("literal options other than a time zone keep the order free") {
  // Older versions do not show a virtual table the values of its arguments.
  const bool shows_literals = sqlite3_libversion_number() >= 3'038'000;
  const auto has_sort = [](const std::string& option) {
    return Database()
        .query_text("EXPLAIN QUERY PLAN SELECT key FROM rolling_stats(NULL, 2, '" + option +
                    "') ORDER BY key, time")
        .contains("B-TREE");
  };
  CHECK(has_sort("closed=left") != shows_literals);
  CHECK(has_sort("timezone=Europe/Berlin"));
}

TEST_CASE("a one-pass table gives the order that SQLite's own sort does") {
  const std::string encoding = GENERATE("UTF-8", "UTF-16le");
  const std::string from =
      GENERATE("hopping_stats(?1, '1h', '30m') AS w",
               "hopping_stats(?1, '1h', '30m', 'timezone=Europe/Berlin') AS w",
               "cumulative_stats(?1, '2h', '30m') AS w", "session_stats(?1, '10m') AS w",
               "(SELECT *, time AS window_start, value AS window_end, start_epoch FROM "
               "rolling_stats(?1, 9))",
               "(VALUES (3600), (600)), tumbling_stats(?1, column1) AS w",
               R"(tumbling_stats(?1) AS w WHERE "hopper argument 2" IN (3600, 600))",
               "(SELECT timeseries(ts, v, k) AS s FROM t GROUP BY v), session_stats(s, 1) AS w");
  Database db = create_event_table(encoding);
  const Cell series = db.query_value("SELECT timeseries(ts, v, k) FROM t");
  // A unary plus hides the column from the table.
  for (const std::string terms :
       {"+key", "+key, +window_start", "+key, +window_end, +window_start", "+key, +start_epoch",
        "+window_start", "+key, +sum", "+key || '', +window_start", "+key COLLATE NOCASE"}) {
    std::string plain = terms;
    std::erase(plain, '+');
    for (const char* direction : {"", " DESC", " NULLS LAST"}) {
      CAPTURE(encoding, from, terms, direction);
      const auto run = [&](const std::string& list) {
        return db.run("SELECT " + list + " FROM " + from + " ORDER BY " + list + direction,
                      {series});
      };
      REQUIRE(run(plain) == run(terms));
    }
  }
}

TEST_CASE("the least key is not the NULL that comes first") {
  CHECK(create_event_table("UTF-8").query_value(
            "SELECT min(key) FROM session_stats((SELECT timeseries(ts, v, k) FROM t), 1)") == 9.5);
}

}  // namespace
}  // namespace hopper::test
