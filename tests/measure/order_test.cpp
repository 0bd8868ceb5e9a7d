// Medians, percentiles and mad, against sorting.

#include <algorithm>

#include "measure/exact.h"
#include "measure/samples.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

double compute_mad_by_sorting(std::vector<double> values) {
  const double median = compute_exact_median(values);
  for (double& x : values) x = std::abs(x - median);
  return compute_exact_median(values);
}

TEST_CASE("order statistics are those of the sorted values") {
  Database db;
  Random random(1);
  for (const Distribution& distribution : kDistributions) {
    for (const int count : {1, 2, 3, 4, 9, 48, 49, 300, 5000}) {
      std::vector<double> values = generate_values(distribution, random, count);
      create_value_table(db, values);
      std::ranges::sort(values);
      CAPTURE(distribution.name, count);
      CHECK(db.query_value("SELECT median(x) FROM t") == compute_exact_median(values));
      CHECK(db.query_value("SELECT mad(x) FROM t") == compute_mad_by_sorting(values));
      for (const double percent : {0.0, 100.0, 99.9, 100 * random.fraction()}) {
        const double fraction = percent / 100;
        const Row actual = db.run(
            "SELECT percentile(x, ?1), percentile_cont(x, ?2), percentile_disc(x, ?2) FROM t",
            {percent, fraction})[0];
        CAPTURE(percent, actual);
        CHECK(is_within_expected_range(actual[0], compute_exact_quantile(values, fraction)));
        CHECK(actual[1] == actual[0]);
        CHECK(actual[2] == values[static_cast<std::size_t>(fraction * (count - 1))] + 0.0);
      }
    }
  }
}

TEST_CASE("an infinity is an ordinary value to order statistics") {
  Database db;
  const std::string query =
      "SELECT median(x), percentile(x, 25), percentile(x, 100), mad(x) FROM t";
  create_value_table(db, {1, 2, kInf});
  CHECK(db.query_text(query) == "2.0|1.5|inf|1.0");
  create_value_table(db, {1, kInf, kInf});
  CHECK(db.query_text(query) == "inf|inf|inf|0.0");
  create_value_table(db, {-kInf, 1});
  CHECK(db.query_text(query) == "-inf|-inf|1.0|inf");
  create_value_table(db, {-kInf, kInf});
  CHECK(db.query_text(query) == "NULL|NULL|inf|NULL");
  create_value_table(db, {1, -kInf, kInf, 1, 3});
  CHECK(db.query_text("SELECT mad(x) OVER (ROWS 1 PRECEDING) FROM t") ==
        "0.0; inf; NULL; inf; 1.0");
}

TEST_CASE("without values every statistic is NULL") {
  Database db;
  create_value_table(db, GENERATE(std::vector<double>(), std::vector{std::nan("")}));
  CHECK(db.query_text(
            "SELECT median(x), percentile(x, 5), percentile_disc(x, 1), mad(x), stddevpop(x) "
            "FROM t") == "NULL|NULL|NULL|NULL|NULL");
}

TEST_CASE("minus zero is zero") {
  Database db;
  create_value_table(db, {-0.0, -0.0});
  CHECK(db.query_text("SELECT median(x), percentile_disc(x, 0) FROM t") == "0.0|0.0");
  CHECK(db.query_text(
            "SELECT min, sum, first FROM tumbling_stats((SELECT timeseries(0, x) FROM t), 1)") ==
        "0.0|0.0|0.0");
}

TEST_CASE("a percent must be given, in range and constant") {
  Database db;
  create_value_table(db, {1, 2});
  CHECK(db.query_error_message("SELECT percentile(x, 101) FROM t") ==
        "percentile: percent 101.0 is out of range; give a number from 0 to 100");
  CHECK_THAT(db.query_error_message("SELECT percentile_cont(x, 50) FROM t"),
             contains_substring("from 0 to 1"));
  CHECK_THAT(db.query_error_message("SELECT percentile_disc(x, -0.1) FROM t"),
             contains_substring("-0.1 is out of range"));
  CHECK_THAT(db.query_error_message("SELECT percentile(x, NULL) FROM t"),
             contains_substring("percent NULL"));
  CHECK_THAT(db.query_error_message("SELECT percentile(x, 'half') FROM t"),
             contains_substring("'half' is not a number"));
  CHECK_THAT(db.query_error_message("SELECT percentile(x, x) FROM t"),
             contains_substring("changes from 1.0 to 2.0"));
  CHECK(db.query_value("SELECT percentile(x, ' 50 ') FROM t") == 1.5);
}

TEST_CASE("a percentile's parameter may differ from the first row's by 0.001 as a fraction") {
  Database db;
  create_value_table(db, {0, 1, 2});
  CHECK(db.query_text("SELECT percentile(x, 25 + 0.049 * x), percentile_cont(x, 0.25 - 0.00049 * x)"
                      " FROM t") == "0.5|0.5");
  CHECK_THAT(db.query_error_message("SELECT percentile(x, 25 + 0.06 * x) FROM t"),
             contains_substring("the percent changes from 25.0 to 25.12"));
  CHECK_THAT(db.query_error_message("SELECT percentile_disc(x, 0.25 - x / 1000.0) FROM t"),
             contains_substring("the fraction changes from 0.25 to 0.24"));
}

}  // namespace
}  // namespace hopper::test
