// Sketches as measures: sliding them gives the bytes of aggregating each window from scratch.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

/// Frames of `t` span several of the evaluator's blocks, and its times have gaps.
void create_sketch_inputs(Database& db) {
  db.run(R"(CREATE TABLE t AS
            WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 3000)
            SELECT i / 10 + i / 1100 * 500 AS ts, i % 2 AS key, nullif(i * 7919 % 1009 - 200, 7) AS v,
                   CASE WHEN i % 3 THEN 'user-' || (i * i % 701) ELSE i / 2.0 END AS user FROM s)");
}

TEST_CASE("the sketches of a view have the bytes of GROUP BY") {
  const auto [window, durations] =
      GENERATE(table<std::string, std::string>({{"tumbling", "50"},
                                                {"hopping", "150, 30"},
                                                {"hopping", "9, 3"},
                                                {"cumulative", "200, 40"}}));
  CAPTURE(window, durations);
  Database db;
  create_sketch_inputs(db);
  db.run(std::format(R"(CREATE VIRTUAL TABLE report USING {}_view(t, ts, {}, group_by(key),
                                                                percentile_sketch(v), distinct_sketch(user)))",
                     window, durations));
  const Rows expected = db.run(std::format(
      R"(SELECT key, window_start, window_end, percentile_sketch(v), distinct_sketch(user)
         FROM t, {}(t.ts, {}) GROUP BY 1, 2, 3 ORDER BY 1, 2, 3)",
      window, durations));
  REQUIRE(expected.size() > 10);
  CHECK(db.run("SELECT * FROM report") == expected);
}

TEST_CASE("a view that merges sketches has the bytes of one over their values") {
  const std::string sketch = GENERATE("percentile_sketch(v)", "distinct_sketch(user)");
  Database db;
  create_sketch_inputs(db);
  db.run(std::format(
      R"(CREATE TABLE slices AS SELECT ts / 5 * 5 AS ts, {0} AS s FROM t GROUP BY 1;
         CREATE VIRTUAL TABLE merged USING hopping_view(slices, ts, 100, 15, merge_sketches(s));
         CREATE VIRTUAL TABLE direct USING hopping_view(t, ts, 100, 15, {0}))",
      sketch));
  const Rows expected = db.run("SELECT * FROM direct");
  REQUIRE(expected.size() > 10);
  CHECK(db.run("SELECT * FROM merged") == expected);
}

TEST_CASE("a rolling view slides a distinct sketch") {
  Database db;
  create_sketch_inputs(db);
  db.run(R"(DELETE FROM t WHERE rowid > 900;
            CREATE VIRTUAL TABLE report USING
              rolling_view(t, ts, '600 rows', distinct_sketch(user) AS users);
            CREATE TABLE results AS SELECT users FROM report)");
  CHECK(db.query_text(R"(
          SELECT count(*), sum(users = (SELECT distinct_sketch(user) FROM t
                                        WHERE t.rowid BETWEEN results.rowid - 599 AND results.rowid))
          FROM results WHERE rowid % 20 = 0)") == "45|45");
}

}  // namespace
}  // namespace hopper::test
