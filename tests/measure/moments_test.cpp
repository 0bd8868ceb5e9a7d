// Sums, variances and the two-column statistics, against exact arithmetic.

#include <algorithm>

#include "measure/exact.h"
#include "measure/samples.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

void check_one_column(Database& db, const Row& x) {
  const Row actual = db.run("SELECT stddev(x), stddevpop(x), variance(x), var_pop(x) FROM t")[0];
  CAPTURE(x, actual);
  CHECK(is_within_expected_range(actual[0], compute_exact_deviation(x, 1)));
  CHECK(is_within_expected_range(actual[1], compute_exact_deviation(x, 0)));
  CHECK(is_within_expected_range(actual[2], compute_exact_covariance(x, x, 1)));
  CHECK(is_within_expected_range(actual[3], compute_exact_covariance(x, x, 0)));
}

void check_two_columns(Database& db, const Row& y, const Row& x) {
  db.run("DROP TABLE IF EXISTS pairs; CREATE TABLE pairs(y, x)");
  db.insert("pairs", {{1.5, {}}, {{}, 2.5}});
  for (std::size_t i = 0; i < x.size(); ++i) db.insert("pairs", {{y[i], x[i]}});
  const Row actual = db.run(R"(SELECT covar_samp(y, x), covar_pop(y, x), corr(y, x),
                                   regr_slope(y, x), regr_intercept(y, x) FROM pairs)")[0];
  CAPTURE(y, x, actual);
  CHECK(is_within_expected_range(actual[0], compute_exact_covariance(y, x, 1)));
  CHECK(is_within_expected_range(actual[1], compute_exact_covariance(y, x, 0)));
  CHECK(is_within_expected_range(actual[2], compute_exact_correlation(y, x)));
  CHECK(is_within_expected_range(actual[3], compute_exact_slope(y, x)));
  CHECK(is_within_expected_range(actual[4], compute_exact_intercept(y, x)));
}

TEST_CASE("sums, averages and variances are within 1 ulp") {
  Database db;
  Random random(1);
  for (const Distribution& distribution : kDistributions) {
    for (const int count : {1, 2, 2, 3, 3, 4, 7, 20, 200}) {
      const std::vector<double> values = generate_values(distribution, random, count);
      const Row x(values.begin(), values.end());
      create_value_table(db, values);
      check_one_column(db, x);
      const Row actual =
          db.run("SELECT sum, avg FROM tumbling_stats((SELECT timeseries(0, x) FROM t), 1)")[0];
      CAPTURE(x, actual);
      CHECK(is_within_expected_range(actual[0], compute_exact_sum(x)));
      CHECK(is_within_expected_range(actual[1], compute_exact_average(x)));
    }
  }
}

TEST_CASE("two-column statistics are within 1 ulp") {
  Database db;
  Random random(2);
  for (int round = 0; round < 120; ++round) {
    const int count = random.one_of({0, 1, 2, 3, 5, 30});
    const std::vector<double> y = generate_values(random.one_of(kDistributions), random, count);
    const std::vector<double> x = generate_values(random.one_of(kDistributions), random, count);
    check_two_columns(db, {y.begin(), y.end()}, {x.begin(), x.end()});
  }
}

TEST_CASE("INTEGERs beyond 2^53 keep all their digits") {
  Database db;
  Random random(3);
  for (const std::int64_t base :
       {std::int64_t{0}, (std::int64_t{1} << 53) - 4, INT64_MAX - 9, INT64_MIN}) {
    for (const bool with_real : {false, true}) {
      Row x;
      Row y;
      for (int i = 0; i < 9; ++i) {
        x.emplace_back(base + random.between(0, 9));
        y.emplace_back(random.between(INT64_MIN, INT64_MAX));
      }
      if (with_real) x[4] = static_cast<double>(base) + 0.5;
      create_value_table(db, {});
      for (const Cell& cell : x) db.insert("t", {{cell}});
      check_one_column(db, x);
      check_two_columns(db, y, x);
    }
  }
}

TEST_CASE("the order of the values does not change a bit") {
  Database db;
  Random random(4);
  const std::string query =
      "SELECT stddev(x), var_pop(x), corr(x, abs(x)), median(x), mad(x) FROM t";
  for (const Distribution& distribution : kDistributions) {
    std::vector<double> values = generate_values(distribution, random, 300);
    create_value_table(db, values);
    const Rows first = db.run(query);
    std::shuffle(values.begin(), values.end(), random.engine());
    create_value_table(db, values);
    CHECK(db.run(query) == first);
  }
}

TEST_CASE("a spike leaves no trace once it is out of the frame") {
  Database db;
  Random random(5);
  for (const Distribution& distribution : kDistributions) {
    for (const double spike : {-1.7e308, 3e12, 5e-324, kInf}) {
      std::vector<double> values = generate_values(distribution, random, 20);
      values[8] = spike;
      create_value_table(db, values);
      CAPTURE(distribution.name, spike);
      CHECK(db.run(R"(SELECT stddev(x) OVER w, variance(x) OVER w, covar_pop(x, rowid) OVER w FROM t
                      WINDOW w AS (ORDER BY rowid ROWS 10 PRECEDING) LIMIT 1 OFFSET 19)") ==
            db.run("SELECT stddev(x), variance(x), covar_pop(x, rowid) FROM t WHERE rowid > 9"));
    }
  }
}

TEST_CASE("an infinity makes variances NULL, and decides a sum") {
  Database db;
  create_value_table(db, {1, kInf, 2});
  CHECK(db.query_text("SELECT stddev(x), var_pop(x), corr(x, rowid), regr_slope(rowid, x), "
                      "regr_intercept(x, rowid), covar_pop(x, x) FROM t") ==
        "NULL|NULL|NULL|NULL|NULL|NULL");
  create_value_table(db, {1, kInf, -kInf, 2, 4});
  CHECK(db.query_text("SELECT sum, avg, stddevpop FROM rolling_stats("
                      "(SELECT timeseries(rowid, x) FROM t), '2 rows')") ==
        "1.0|1.0|0.0; inf|inf|NULL; NULL|NULL|NULL; -inf|-inf|NULL; 6.0|3.0|1.0");
}

TEST_CASE("the aliases are the functions they stand for") {
  Database db;
  create_value_table(db, {1, 3, std::nan("")});
  CHECK(db.query_text("SELECT stddev_samp(x), stdev(x), stddev_pop(x), var_samp(x) FROM t") ==
        "1.4142135623730951|1.4142135623730951|1.0|2.0");
}

TEST_CASE("a carry runs through every limb of a sum, and back") {
  // 2^600 - 1 in pieces, then 1, and then the 1 leaves again.
  Rows rows{{0, 1.0}};
  for (int low = 0; low < 600; low += 50) rows.push_back({1, std::ldexp(0x1p50 - 1, low)});
  rows.push_back({1, -0x1p600});
  rows.push_back({2, 0.0});
  Database db;
  db.run("CREATE TABLE t(ts, v)");
  db.insert("t", rows);
  CHECK(db.query_text("SELECT sum FROM hopping_stats((SELECT timeseries(ts, v) FROM t), 2, 1)") ==
        "1.0; 0.0; -1.0; 0.0");
}

}  // namespace
}  // namespace hopper::test
