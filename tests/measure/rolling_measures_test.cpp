// ewma, rolling_rank and lag.

#include <algorithm>
#include <cmath>
#include <format>

#include "measure/rational.h"
#include "measure/readings.h"

namespace hopper::test {
namespace {

/// Compares the first column of `rows` with the recurrence, in rational arithmetic.
/// `get_alpha(elapsed)` is the weight of a value.
void check_ewma(const Rows& rows, const std::vector<Reading>& readings, auto get_alpha) {
  REQUIRE(rows.size() == readings.size());
  std::optional<Rational> average;
  std::int64_t previous_time = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CAPTURE(i);
    if (const auto& [time, value] = readings[i]; value) {
      const Rational alpha = to_rational(average ? get_alpha(time - previous_time) : 1.0);
      average = alpha * to_rational(*value) + (Rational{1} - alpha) * average.value_or(Rational());
      previous_time = time;
      magnitude = std::max(magnitude, std::abs(*value));
    }
    REQUIRE(rows[i][0].is_null() == !average);
    if (!average) continue;
    CHECK(std::abs(rows[i][0].real() - round_to_real(*average).real()) <= 1e-14 * magnitude);
  }
}

TEST_CASE("ewma follows its recurrence, whatever the frame") {
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    const std::vector<Reading> readings = generate_readings(random, 25);
    const double alpha = random.one_of({0.001, 0.3, 0.5, 1.0});
    const double half_life = random.one_of({0.01, 1.0, 7.5, 1e6});
    CAPTURE(round, alpha, half_life);
    Database db = create_readings_database(random, readings);
    db.run(std::format(R"(CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {}, group_by(k),
                            ewma(x, 'alpha={}') AS by_row, ewma(x, 'half_life={}') AS by_time))",
                       random.one_of({"'2 rows'", "5", "unbounded"}), alpha, half_life));
    const Rows by_row = db.run("SELECT by_row FROM v WHERE k = 1");
    check_ewma(by_row, readings, [&](std::int64_t) { return alpha; });
    check_ewma(db.run("SELECT by_time FROM v WHERE k = 1"), readings, [&](std::int64_t elapsed) {
      return 1 - std::exp2(-static_cast<double>(elapsed) / half_life);
    });
    CHECK(db.run("SELECT ewma(x, ?) OVER (ORDER BY rowid) FROM t WHERE k = 1",
                 {std::format("alpha={}", alpha)}) == by_row);
    check_conditions_select_rows(db, random, "v", "ts");
  }
}

TEST_CASE("rolling_rank counts the frame's lower values") {
  Random random(2);
  // The frames are (time - size, time] in one row per unit of time. 1,300 rows span several blocks.
  for (const auto& [size, offset] : {std::pair{1, 0}, {5, 0}, {300, 0}, {2000, 0}, {20, 270}}) {
    const std::int64_t slope = random.between(-1, 1);
    const std::int64_t noise = random.one_of({3, 5000});
    Rows values;
    for (int i = 0; i < 1300; ++i) {
      values.push_back({random.chance(0.1) ? Cell() : slope * (i / 4) + random.between(0, noise)});
    }
    Rows expected(values.size(), Row(1));
    for (int i = 0; i < std::ssize(values); ++i) {
      if (values[i][0].is_null()) continue;
      const std::int64_t own_value = values[i][0].integer();
      int rank = 1;
      for (int other = std::max(0, i - offset - size + 1); other <= i - offset; ++other) {
        const Cell& cell = values[other][0];
        rank += !cell.is_null() && cell.integer() < own_value ? 1 : 0;
      }
      expected[i][0] = rank;
    }
    Database db;
    db.run("CREATE TABLE t(ts INTEGER PRIMARY KEY, x)");
    db.insert("t(x)", values);
    db.run(
        std::format("CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {}, rolling_rank(x) {} AS r)",
                    size, offset > 0 ? std::format("OFFSET {}", offset) : ""));
    CAPTURE(size, offset);
    CHECK(db.run("SELECT r FROM v") == expected);
    CHECK(db.run("SELECT r FROM v WHERE ts > 700") == Rows(expected.begin() + 700, expected.end()));
  }
}

TEST_CASE("lag matches SQLite's window function, for values of any type") {
  Random random(3);
  for (int round = 0; round < 20; ++round) {
    Database db = create_readings_database(random, generate_readings(random, 25));
    const auto row_count = random.one_of<std::int64_t>({1, 2, 24, 25, 1'000'000'000});
    CAPTURE(round, row_count);
    db.run(std::format(R"(
        ALTER TABLE t ADD COLUMN y;
        UPDATE t SET y = CASE rowid % 5 WHEN 0 THEN x WHEN 1 THEN ts WHEN 2 THEN ''
                                        WHEN 3 THEN 'text ' || x ELSE x'00ff' END;
        CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 2, group_by(k), lag(y), lag(y, {}) AS far,
                                                  lag(y) OFFSET '2 rows' AS third))",
                       row_count));
    CHECK(db.run("SELECT y_lag, far, third FROM v") ==
          db.run("SELECT lag(y) OVER w, lag(y, ?) OVER w, lag(y, 3) OVER w FROM t "
                 "WINDOW w AS (PARTITION BY k ORDER BY ts, rowid)",
                 {row_count}));
    check_conditions_select_rows(db, random, "v", "ts");
  }
}

TEST_CASE("under OFFSET, ewma is the average as of the earlier time") {
  Database db;
  CHECK(db.query_text(R"(
      CREATE TABLE t(ts, x); INSERT INTO t VALUES (0, 8), (10, 16), (15, 2), (30, 0);
      CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 1, ewma(x, 'alpha=0.5') OFFSET 5 AS earlier);
      SELECT earlier FROM v)") == "NULL; 8.0; 12.0; 7.0");
}

}  // namespace
}  // namespace hopper::test
