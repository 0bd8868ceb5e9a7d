// Each one-pass table, against equivalent plain SQL.

#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

const std::string kSeries = "(SELECT timeseries(ts, v, k) FROM t)";
const std::string kColumns =
    "count, count_values, sum, avg, min, max, median, stddev, stddevpop, p1, p75, p999, mad, "
    "first, last";

// Over the table e. Its values are quarters, which SQLite's own sum adds exactly. `position` orders
// the events, and carries each value along so that min and max can pick the first and the last.
const std::string kAggregates = R"(
    count(e.ts), count(e.v), sum(e.v), avg(e.v), min(e.v), max(e.v), median(e.v), stddev(e.v),
    stddevpop(e.v), percentile(e.v, 1), percentile(e.v, 75), percentile(e.v, 99.9), mad(e.v),
    min(e.position * 1000 + e.v * 4) % 1000 / 4.0, max(e.position * 1000 + e.v * 4) % 1000 / 4.0)";

/// Bursts and gaps, out of order, with equal times and missing values.
Database open_with_events(Random& random) {
  Database db;
  db.run("CREATE TABLE t(ts INTEGER, v REAL, k)");
  const double missing = random.one_of({0.0, 0.1, 0.9});
  std::int64_t time = -100;
  for (std::int64_t i = random.between(1, 300); i > 0; --i) {
    time += random.chance(0.03) ? random.between(20, 200) : random.between(0, 1);
    const double value = static_cast<double>(random.between(0, 999)) / 4;
    db.insert("t", {{time + random.between(0, 3), random.chance(missing) ? Cell() : Cell(value),
                     random.one_of<Cell>({"a", "a", "a", 5, {}})}});
  }
  db.run(R"(CREATE TABLE e AS
            SELECT k, ts, v, row_number() OVER (ORDER BY k, ts, rowid) AS position FROM t)");
  return db;
}

void require_same(Database& db, const std::string& one_pass, const std::string& plain,
                  const Row& parameters) {
  CAPTURE(one_pass, parameters);
  const Rows actual = db.run(one_pass, parameters);
  const Rows expected = db.run(plain, parameters);
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) REQUIRE(actual[i] == expected[i]);
}

void require_same_as_grouping(Database& db, const std::string& kind, const std::string& arguments,
                              const Row& parameters) {
  require_same(db,
               "SELECT key, window_start, window_end, " + kColumns + " FROM " + kind + "_stats(" +
                   kSeries + ", " + arguments + ")",
               "SELECT k, window_start, window_end, " + kAggregates + " FROM e, " + kind +
                   "(e.ts, " + arguments + ") GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
               parameters);
}

TEST_CASE("the tables on a grid give the groups of the matching query") {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Database db = open_with_events(random);
    const std::int64_t hop = random.between(1, 12);
    const std::string option = random.one_of({"origin=0", "origin=5", "from=-50", "to=90"});
    require_same_as_grouping(db, "hopping", "?, ?, ?", {hop + random.between(0, 60), hop, option});
    require_same_as_grouping(db, "hopping", "?, ?", {3.25, 0.5});
    require_same_as_grouping(db, "tumbling", "?, ?", {random.between(1, 300), option});
    require_same_as_grouping(db, "cumulative", "?, ?, ?",
                             {hop * random.between(1, 9), hop, option});
  }
}

TEST_CASE("empty=keep gives every key every window") {
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Database db = open_with_events(random);
    require_same(db,
                 "SELECT key, window_start, " + kColumns + " FROM hopping_stats(" + kSeries +
                     ", ?1, 10, 'empty=keep')",
                 "SELECT keys.k, window_start, " + kAggregates + R"(
                  FROM (SELECT DISTINCT k FROM t) AS keys,
                       hopping_range((SELECT min(ts) FROM t), (SELECT max(ts) FROM t), ?1, 10)
                  LEFT JOIN e ON e.k IS keys.k AND ts >= window_start AND ts < window_end
                  GROUP BY 1, 2 ORDER BY 1, 2)",
                 {random.between(10, 40)});
  }
}

TEST_CASE("a session ends after a pause longer than the gap") {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Database db = open_with_events(random);
    require_same(db,
                 "SELECT key, window_start, window_end, " + kColumns + " FROM session_stats(" +
                     kSeries + ", ?1)",
                 "SELECT k, min(ts), max(ts) + ?1, " + kAggregates + R"(
                  FROM (SELECT *, sum(opens) OVER (ORDER BY position) AS session
                        FROM (SELECT *, ifnull(ts - lag(ts) OVER (PARTITION BY k ORDER BY position)
                                               > ?1, 1) AS opens FROM e)) AS e
                  GROUP BY session ORDER BY session)",
                 {random.between(1, 30)});
  }
}

TEST_CASE("a rolling frame holds the events that its ends allow") {
  const auto [frame, condition] = GENERATE(table<std::string, std::string>({
      {"?1", "e.ts > own.ts - ?1 AND e.ts <= own.ts"},
      {"?1, 'closed=left'", "e.ts >= own.ts - ?1 AND e.ts < own.ts"},
      {"?1, 'closed=both'", "e.ts >= own.ts - ?1 AND e.ts <= own.ts"},
      {"?1, 'CLOSED = None'", "e.ts > own.ts - ?1 AND e.ts < own.ts"},
      {"?1 || ' Rows'", "e.position > own.position - ?1 AND e.position <= own.position"},
      {"?1 || 'rows', 'closed=left'",
       "e.position >= own.position - ?1 AND e.position < own.position"},
  }));
  const std::string one_pass = "SELECT key, time, value, " + kColumns + " FROM rolling_stats(" +
                               kSeries + ", " + frame + ")";
  const std::string plain = "SELECT own.k, own.ts, own.v, " + kAggregates +
                            " FROM e AS own LEFT JOIN e ON e.k IS own.k AND " + condition +
                            " GROUP BY own.position ORDER BY own.position";
  for (int seed = 0; seed < 8; ++seed) {
    Random random(seed);
    Database db = open_with_events(random);
    require_same(db, one_pass, plain, {random.one_of({1, 2, 7, 40, 5000})});
  }
}

}  // namespace
}  // namespace hopper::test
