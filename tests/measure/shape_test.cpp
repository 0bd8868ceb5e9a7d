// weighted_avg, skewness, kurtosis and the two-column statistics are correctly rounded, and have
// the same bits in every form.

#include <format>
#include <string>

#include "measure/rational.h"
#include "measure/samples.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

using Numbers = std::vector<Rational>;

constexpr std::array kCalls{"skewness(x)",      "kurtosis(x)",      "weighted_avg(y, x)",
                            "regr_count(y, x)", "regr_avgx(y, x)",  "regr_avgy(y, x)",
                            "regr_sxx(y, x)",   "regr_sxy(y, x)",   "regr_syy(y, x)",
                            "covar_pop(y, x)",  "covar_samp(y, x)", "corr(y, x)",
                            "regr_r2(y, x)",    "regr_slope(y, x)", "regr_intercept(y, x)"};

/// All of `kCalls`, each followed by `clause`, as the columns m0, m1 and so on.
std::string format_calls(const std::string& clause = "") {
  std::string list;
  for (std::size_t i = 0; i < kCalls.size(); ++i) {
    list += std::format("{}{} {} AS m{}", i == 0 ? "" : ", ", kCalls[i], clause, i);
  }
  return list;
}

Rational compute_sum(const Numbers& numbers) {
  Rational sum;
  for (const Rational& number : numbers) sum = sum + number;
  return sum;
}

Rational compute_mean(const Numbers& numbers) {
  return compute_sum(numbers) / Rational{numbers.size()};
}

Numbers subtract_mean(Numbers numbers) {
  const Rational mean = compute_mean(numbers);
  for (Rational& number : numbers) number = number - mean;
  return numbers;
}

Numbers multiply_elements(Numbers products, const Numbers& factors) {
  for (std::size_t i = 0; i < products.size(); ++i) products[i] = products[i] * factors[i];
  return products;
}

Rational compute_signed_square(const Rational& number) {
  return number * Rational{abs(number.numerator), number.denominator};
}

/// Skewness and kurtosis, by the formulas of the spreadsheet functions SKEW and KURT.
Row compute_expected_shape(const Numbers& x) {
  const std::int64_t n = std::ssize(x);
  if (n < 3) return {{}, {}};
  const Numbers deviations = subtract_mean(x);
  const Numbers squares = multiply_elements(deviations, deviations);
  const Rational variance = compute_sum(squares) / Rational{n - 1};
  const Rational third_moment =
      compute_sum(multiply_elements(squares, deviations)) * Rational{n, (n - 1) * (n - 2)};
  const Rational fourth_moment = compute_sum(multiply_elements(squares, squares)) *
                                 Rational{n * (n + 1), (n - 1) * (n - 2) * (n - 3)};
  return {round_signed_root(compute_signed_square(third_moment) / (variance * variance * variance)),
          round_to_real(fourth_moment / (variance * variance) -
                        Rational{3 * (n - 1) * (n - 1), (n - 2) * (n - 3)})};
}

Row compute_expected_pair_statistics(const Numbers& y, const Numbers& x) {
  const std::int64_t n = std::ssize(x);
  Row empty_result(kCalls.size() - 2);
  empty_result[1] = 0;
  if (n == 0) return empty_result;
  const Numbers dx = subtract_mean(x);
  const Numbers dy = subtract_mean(y);
  const Rational sxx = compute_sum(multiply_elements(dx, dx));
  const Rational sxy = compute_sum(multiply_elements(dx, dy));
  const Rational syy = compute_sum(multiply_elements(dy, dy));
  const bool is_horizontal = syy.numerator == 0 && sxx.numerator != 0;
  return {round_to_real(compute_sum(multiply_elements(y, x)) / compute_sum(x)),
          n,
          round_to_real(compute_mean(x)),
          round_to_real(compute_mean(y)),
          round_to_real(sxx),
          round_to_real(sxy),
          round_to_real(syy),
          round_to_real(sxy / Rational{n}),
          round_to_real(sxy / Rational{n - 1}),
          round_signed_root(compute_signed_square(sxy) / (sxx * syy)),
          is_horizontal ? 1.0 : round_to_real(sxy * sxy / (sxx * syy)),
          round_to_real(sxy / sxx),
          round_to_real(compute_mean(y) - sxy / sxx * compute_mean(x))};
}

/// The results of `kCalls` on rows of (x, y).
Row compute_expected_results(const Rows& rows) {
  Numbers all_x;
  Numbers paired_x;
  Numbers paired_y;
  for (const Row& row : rows) {
    if (row[0].is_null()) continue;
    all_x.push_back(to_rational(row[0]));
    if (row[1].is_null()) continue;
    paired_x.push_back(all_x.back());
    paired_y.push_back(to_rational(row[1]));
  }
  Row results = compute_expected_shape(all_x);
  results.append_range(compute_expected_pair_statistics(paired_y, paired_x));
  return results;
}

Rows generate_rows(Random& random, const Distribution& x_distribution, int row_count) {
  const Distribution y_distribution = random.one_of(kDistributions);
  Rows rows;
  for (int i = 0; i < row_count; ++i) {
    rows.push_back({random.chance(0.1) ? Cell() : x_distribution.generate(random, i),
                    random.chance(0.1) ? Cell() : y_distribution.generate(random, i)});
  }
  return rows;
}

/// Creates t(ts, x, y), where ts counts from 1.
Database create_database(const Rows& rows) {
  Database db;
  db.run("CREATE TABLE t(ts INTEGER PRIMARY KEY, x, y)");
  db.insert("t(x, y)", rows);
  return db;
}

void check_aggregates(const Rows& rows) {
  CAPTURE(rows);
  CHECK(create_database(rows).run(std::format("SELECT {} FROM t", format_calls()))[0] ==
        compute_expected_results(rows));
}

/// The columns of `format_calls` in a table, whose last columns they are.
Rows select_measures(Database& db, const std::string& table) {
  Rows rows = db.run("SELECT * FROM " + table);
  for (Row& row : rows) row.erase(row.begin(), row.end() - kCalls.size());
  return rows;
}

TEST_CASE("shape and two-column aggregates are correctly rounded") {
  Random random(1);
  for (const Distribution& distribution : kDistributions) {
    for (const int row_count : {0, 1, 2, 3, 4, 5, 12}) {
      check_aggregates(generate_rows(random, distribution, row_count));
    }
  }
}

TEST_CASE("shape and two-column aggregates are correctly rounded on large INTEGERs") {
  Random random(2);
  for (const std::int64_t offset :
       {std::int64_t{0}, std::int64_t{1'700'000'000}, INT64_MAX - 9, INT64_MIN}) {
    for (int round = 0; round < 25; ++round) {
      Rows rows(random.between(3, 9));
      for (Row& row : rows) row = {offset + random.between(0, 9), offset + random.between(0, 3)};
      check_aggregates(rows);
    }
  }
}

TEST_CASE("shape and two-column aggregates are correctly rounded at the limits of narrow sums") {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    // Sums are narrow for values from about 2^-12 to 2^45.
    const auto lowest_exponent = static_cast<int>(random.between(-15, 66));
    const double sign_probability = random.one_of({0.0, 0.5, 1.0});
    const auto generate_value = [&] {
      return std::ldexp(
          random.chance(sign_probability) ? -1 - random.fraction() : 1 + random.fraction(),
          lowest_exponent + static_cast<int>(random.between(0, 2)));
    };
    Rows rows(random.between(4, 8));
    for (Row& row : rows) row = {generate_value(), generate_value()};
    check_aggregates(rows);
  }
}

TEST_CASE("shape and two-column measures have the same bits in every form") {
  Random random(3);
  for (const Distribution& distribution : kDistributions) {
    CAPTURE(distribution.name);
    Rows rows = generate_rows(random, distribution, 60);
    rows[10][0] = random.one_of({-1.7e308, 5e-324, 3e40});
    rows[25][1] = random.one_of({kInf, -kInf, 1e300});
    Database db = create_database(rows);
    db.run(std::format(R"(
        CREATE VIRTUAL TABLE rolling USING rolling_view(t, ts, '9 rows', {0});
        CREATE VIRTUAL TABLE grid USING hopping_view(t, ts, 9, 3, to=50, {0});
        CREATE VIRTUAL TABLE live USING hopping_stream(9, 3, to=50, {0});
        INSERT INTO live(time, x, y) SELECT ts, x, y FROM t)",
                       format_calls()));

    const Rows from_scratch =
        db.run(std::format("SELECT {} FROM (SELECT ts AS last_ts FROM t), t "
                           "WHERE ts BETWEEN last_ts - 8 AND last_ts GROUP BY last_ts",
                           format_calls()));
    CHECK(db.run(std::format("SELECT {} FROM t WINDOW w AS (ORDER BY ts ROWS 8 PRECEDING)",
                             format_calls("OVER w"))) == from_scratch);
    CHECK(select_measures(db, "rolling") == from_scratch);

    const Rows grouped = db.run(std::format(
        "SELECT {} FROM t, hopping(t.ts, 9, 3, 'to=50') GROUP BY window_start", format_calls()));
    CHECK(select_measures(db, "grid") == grouped);
    CHECK(select_measures(db, "live_windows") == grouped);
  }
}

TEST_CASE("skewness and kurtosis in window_partition have the aggregates' bits") {
  Random random(4);
  for (const Distribution& distribution : kDistributions) {
    Database db = create_database(generate_rows(random, distribution, 30));
    db.run(R"(CREATE VIEW keyed AS SELECT ts % 3 AS k, x FROM t;
              CREATE VIRTUAL TABLE p USING window_partition(keyed, k, 'x,skewness:kurtosis'))");
    CHECK(db.run("SELECT x_skewness, x_kurtosis FROM p GROUP BY k ORDER BY k") ==
          db.run("SELECT skewness(x), kurtosis(x) FROM keyed GROUP BY k ORDER BY k"));
  }
}

TEST_CASE("an infinity makes the shape NULL, and decides a weighted average") {
  Database db = create_database({{1, 1}, {2, kInf}, {4, 3}, {8, 5}});
  CHECK(db.query_text("SELECT skewness(y), kurtosis(y), weighted_avg(y, x), weighted_avg(-y, x), "
                      "weighted_avg(x, y), weighted_avg(y, x - 2), regr_avgy(y, x), "
                      "regr_syy(y, x), regr_sxx(y, x) FROM t") ==
        "NULL|NULL|inf|-inf|NULL|NULL|inf|NULL|28.75");
}

}  // namespace
}  // namespace hopper::test
