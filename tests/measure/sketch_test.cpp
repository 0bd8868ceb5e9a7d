// The accuracy of sketches, and that their bytes depend only on their values.

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

double draw_sign(Random& random) { return random.chance(0.5) ? 1 : -1; }

using ValueGenerator = std::function<double(Random&)>;

const std::map<std::string, ValueGenerator>& get_distributions() {
  static const std::map<std::string, ValueGenerator> kDistributions{
      {"skewed", [](Random& random) { return std::pow(1 - random.fraction(), -2); }},
      {"negative", [](Random& random) { return -1000 * random.fraction(); }},
      {"integers", [](Random& random) { return static_cast<double>(random.between(-5, 300)); }},
      {"12 orders of magnitude",
       [](Random& random) { return draw_sign(random) * std::pow(10, 12 * random.fraction() - 6); }},
      {"subnormal", [](Random& random) { return 1e-320 * std::pow(10, 14 * random.fraction()); }},
      {"largest",
       [](Random& random) { return std::numeric_limits<double>::max() * random.fraction(); }},
  };
  return kDistributions;
}

/// Creates `t(x)`, and returns its values in ascending order.
std::vector<double> create_samples(Database& db, int row_count,
                                   const ValueGenerator& distribution) {
  Random random(static_cast<std::uint64_t>(row_count));
  std::vector<double> values;
  Rows rows;
  for (int i = 0; i < row_count; ++i) rows.push_back({values.emplace_back(distribution(random))});
  db.run("CREATE TABLE t(x); BEGIN");
  db.insert("t", rows);
  db.run("COMMIT");
  std::ranges::sort(values);
  return values;
}

void create_sequence(Database& db, int row_count) {
  db.run(R"(CREATE TABLE t AS
            WITH RECURSIVE s(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM s WHERE x < ?)
            SELECT x FROM s)",
         {row_count});
}

/// The sketch of `t`, and the same in another order and through two levels of merges.
void check_order_independence(Database& db, const std::string& function) {
  const Cell expected = db.query_value(std::format("SELECT {}(x) FROM t", function));
  CHECK(expected.blob().bytes.size() <= 32'000);
  CHECK(db.query_value(std::format("SELECT {}(x) FROM (SELECT x FROM t ORDER BY x DESC LIMIT -1)",
                                   function)) == expected);
  for (const char* group : {"rowid % 7", "min(rowid, 50)", "rowid / 100"}) {
    CAPTURE(group);
    CHECK(db.query_value(std::format(
              R"(SELECT merge_sketches(s) FROM (
                   SELECT merge_sketches(s) AS s
                   FROM (SELECT {0} AS g, {1}(x) AS s FROM t GROUP BY g) GROUP BY g % 3))",
              group, function)) == expected);
  }
}

TEST_CASE("estimate_percentile is within 2^-7 of the value at percentile_disc's rank") {
  const int row_count = GENERATE(1, 2, 101, 5000);
  for (const auto& [name, distribution] : get_distributions()) {
    Database db;
    const std::vector<double> values = create_samples(db, row_count, distribution);
    const Cell sketch = db.query_value("SELECT percentile_sketch(x) FROM t");
    for (const double percent : {0.0, 0.1, 1.0, 25.0, 50.0, 90.0, 99.0, 99.9, 100.0}) {
      CAPTURE(name, row_count, percent);
      const double expected = values[static_cast<std::size_t>(percent / 100 * (row_count - 1))];
      const double estimate =
          db.query_value("SELECT estimate_percentile(?, ?)", {sketch, percent}).real();
      CHECK(std::abs(estimate - expected) <= std::abs(expected) / 128);
    }
  }
}

TEST_CASE("percentile_sketch keeps zero, infinities and small integers exactly") {
  const double x = GENERATE(0.0, 1.0, -127.0, 0.5, 5e-324, std::numeric_limits<double>::infinity(),
                            -std::numeric_limits<double>::infinity());
  CHECK(Database().query_value("SELECT estimate_percentile(percentile_sketch(?), 50)", {x}) == x);
}

TEST_CASE("an outlier does not affect the other percentiles of a sketch") {
  CHECK(Database().query_text(R"(SELECT estimate_percentile(percentile_sketch(column1), 50)
                                 FROM (VALUES (1e-300), (2), (3), ('4'), (NULL), (1e300)))") ==
        "3.0");
}

TEST_CASE("a percentile sketch of 12 orders of magnitude keeps its accuracy at 10^14 values") {
  Database db;
  db.run(R"(CREATE TABLE t AS
            WITH RECURSIVE s(x) AS (SELECT 1e-6 UNION ALL SELECT x * 1.0075 FROM s WHERE x < 1e6)
            SELECT x FROM s UNION ALL SELECT -x FROM s)");
  Cell sketch = db.query_value("SELECT percentile_sketch(x) FROM t");
  const std::string merge_twice = "SELECT merge_sketches(?) FROM (VALUES (1), (2))";
  for (int i = 0; i < 34; ++i) sketch = db.query_value(merge_twice, {sketch});
  CHECK(sketch.blob().bytes.size() <= 32'000);
  CHECK(sketch.blob().bytes[3] == 0);

  for (int i = 0; i < 16; ++i) sketch = db.query_value(merge_twice, {sketch});
  CHECK(sketch.blob().bytes.size() <= 32'000);
  CHECK_THAT(db.query_error_message(merge_twice, {sketch}),
             contains_substring("more than 9223372036854775807 values"));
}

TEST_CASE("a sketch's bytes do not depend on order or merges") {
  const int row_count = GENERATE(1, 128, 129, 3000, 6000);
  CAPTURE(row_count);
  Database db;
  create_samples(db, row_count, get_distributions().at("12 orders of magnitude"));
  check_order_independence(db, "percentile_sketch");
  check_order_independence(db, "distinct_sketch");
}

TEST_CASE("a percentile sketch of too many buckets has wider ones, in any order") {
  Database db;
  const std::vector<double> values = create_samples(db, 30'000, [](Random& random) {
    return draw_sign(random) * std::pow(10, 600 * random.fraction() - 300);
  });
  check_order_independence(db, "percentile_sketch");
  const Cell sketch = db.query_value("SELECT percentile_sketch(x) FROM t");
  const int level = static_cast<unsigned char>(sketch.blob().bytes[3]);
  REQUIRE(level > 0);
  for (const int percent : {0, 10, 50, 75, 100}) {
    const double expected = values[static_cast<std::size_t>(percent / 100.0 * 29'999)];
    const double estimate =
        db.query_value("SELECT estimate_percentile(?, ?)", {sketch, percent}).real();
    CHECK(std::abs(estimate / expected - 1) <= ((1 << level) + 1) / 128.0);
  }
}

TEST_CASE("estimate_distinct is exact up to 128 values") {
  Database db;
  create_sequence(db, 128);
  CHECK(db.query_text(R"(SELECT count(*), sum(x = n) FROM (
                           SELECT x, estimate_distinct(distinct_sketch(x) OVER (ORDER BY x)) AS n
                           FROM t))") == "128|128");
}

TEST_CASE("distinct_sketch counts what count(DISTINCT) counts under BINARY") {
  CHECK(Database().query_text(R"(
          SELECT estimate_distinct(distinct_sketch(column1 COLLATE NOCASE)),
                 count(DISTINCT nullif(column1, ''))
          FROM (VALUES (1), (1.0), ('1'), (x'31'), (x''), ('a'), ('A'), (0), (-0.0), (0.5), (''),
                       (NULL), (9007199254740993), (9007199254740992.0), (4602678819172646912)))") ==
        "11|11");
}

TEST_CASE("estimate_distinct has a standard error under 1%") {
  const int distinct_count = GENERATE(200, 3000, 40'000);
  constexpr int kTrialCount = 8;
  Database db;
  create_sequence(db, distinct_count);
  double squared_error_sum = 0;
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const Cell estimate = db.query_value(
        "SELECT estimate_distinct(distinct_sketch(x + ? * 1000000)) FROM t", {trial});
    squared_error_sum += std::pow(static_cast<double>(estimate.integer()) / distinct_count - 1, 2);
  }
  CHECK(std::sqrt(squared_error_sum / kTrialCount) < 0.01);
}

TEST_CASE("sketches of no values are NULL, and small sketches are small") {
  Database db;
  CHECK(db.query_text(R"(SELECT percentile_sketch(column1), distinct_sketch(column1),
                                merge_sketches(column1), estimate_percentile(NULL, 50),
                                estimate_distinct(NULL)
                         FROM (VALUES (NULL), ('')))") == "NULL|NULL|NULL|NULL|NULL");
  CHECK(db.query_text("SELECT length(percentile_sketch(1)), length(distinct_sketch(1))") ==
        "12|16");
}

TEST_CASE("percentile_sketch slides as a window function") {
  Database db;
  create_samples(db, 300, get_distributions().at("skewed"));
  CHECK(db.query_text(R"(
          SELECT sum(s = (SELECT percentile_sketch(x) FROM t WHERE rowid BETWEEN id - 9 AND id))
          FROM (SELECT rowid AS id, percentile_sketch(x) OVER (ROWS 9 PRECEDING) AS s FROM t))") ==
        "300");
}

}  // namespace
}  // namespace hopper::test
