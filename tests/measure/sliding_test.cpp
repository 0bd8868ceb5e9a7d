// Every sliding structure, against computing each frame from scratch.

#include <string>

#include "measure/samples.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

std::string list_statistics(const std::string& over) {
  std::string list = "count(x) " + over;
  for (const char* call : {"median(x)", "percentile(x, 90)", "percentile_disc(x, 0.01)", "mad(x)",
                           "stddev(x)", "var_pop(x)", "corr(x, rowid % 7)"}) {
    list += std::string(", ") + call + " " + over;
  }
  return list;
}

std::vector<double> generate_values_with_nulls(const Distribution& distribution, Random& random,
                                               int count) {
  std::vector<double> values = generate_values(distribution, random, count);
  for (double& x : values) {
    if (random.chance(0.05)) x = std::nan("");
    if (random.chance(0.002)) x = randomize_sign(random, kInf);
  }
  return values;
}

std::string format_bound(std::int64_t offset) {
  return std::to_string(std::abs(offset)) + (offset < 0 ? " PRECEDING" : " FOLLOWING");
}

TEST_CASE("any frame of OVER gives what its rows give to GROUP BY") {
  Database db;
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    create_value_table(db, generate_values_with_nulls(random.one_of(kDistributions), random, 120));
    const std::int64_t first = random.between(-70, 3);
    const std::string frame =
        std::string("(PARTITION BY rowid > 100 ORDER BY rowid / 3 ") +
        random.one_of({"ROWS", "RANGE", "GROUPS"}) + " BETWEEN " +
        (random.chance(0.2) ? "UNBOUNDED PRECEDING" : format_bound(first)) + " AND " +
        (random.chance(0.2) ? "UNBOUNDED FOLLOWING" : format_bound(random.between(first, 5))) +
        random.one_of({"", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}) +
        ")";
    CAPTURE(round, frame);
    // SQLite's own group_concat lists the rows of each frame.
    for (Row row : db.run("SELECT " + list_statistics("OVER w") +
                          ", ifnull(group_concat(rowid) OVER w, '') FROM t WINDOW w AS " + frame)) {
      const std::string members = row.back().text();
      row.pop_back();
      REQUIRE(row == db.run("SELECT " + list_statistics("") + " FROM t WHERE rowid IN (" + members +
                            ")")[0]);
    }
  }
}

TEST_CASE("a frame that SQLite empties out of order gives its rows' result, or an error") {
  // SQLite 3.32 rounds these bounds, and then removes rows that are not the oldest or not there.
  const std::string bounds =
      GENERATE("2.5 PRECEDING AND 0.5 PRECEDING", "0.5 FOLLOWING AND 2.5 FOLLOWING",
               "0.5 PRECEDING AND CURRENT ROW");
  // Each row has a bit of its own, so SQLite's sum identifies the frame's rows.
  const std::string query =
      "SELECT ifnull(sum(1 << rowid) OVER w, 0), median(x) OVER w FROM t "
      "WINDOW w AS (ORDER BY k RANGE BETWEEN " +
      bounds + ")";
  const std::int64_t key_offset = GENERATE(std::int64_t{0}, std::int64_t{1} << 54);
  CAPTURE(bounds, key_offset);
  constexpr int kRoundCount = 50;
  Random random(5);
  Database db;
  int error_count = 0;
  for (int round = 0; round < kRoundCount; ++round) {
    CAPTURE(round);
    db.run("DROP TABLE IF EXISTS t; CREATE TABLE t(k, x)");
    for (int i = 0; i < 12; ++i) {
      db.insert("t", {{key_offset + random.between(0, 12), random.fraction()}});
    }
    if (const std::string error = db.query_error_message(query); error != "no error") {
      REQUIRE_THAT(error,
                   contains_substring("SQLite took a value out of the frame that was not in it"));
      ++error_count;
      continue;
    }
    for (const Row& row : db.run(query)) {
      REQUIRE(row[1] == db.query_value("SELECT median(x) FROM t WHERE ? >> rowid & 1", {row[0]}));
    }
  }
  // Small keys are exact as REALs, so SQLite removes only rows that it has added.
  CHECK(error_count <= (key_offset == 0 ? 0 : kRoundCount - 1));
}

TEST_CASE("long frames give the same results in OVER and in rolling_stats") {
  Database db;
  Random random(2);
  const std::string columns =
      "count(x) $, median(x) $, percentile(x, 99) $, percentile(x, 1) $, "
      "mad(x) $, stddev(x) $";
  const auto format_columns = [&columns](const std::string& over) {
    std::string sql;
    for (const char c : columns) sql += c == '$' ? over : std::string(1, c);
    return sql;
  };
  for (const Distribution& distribution : kDistributions) {
    const std::int64_t length = random.one_of({3, 6, 60, 150, 700, 2500});
    create_value_table(db, generate_values_with_nulls(distribution, random, 9000));
    const Rows over = db.run("SELECT " + format_columns("OVER w") +
                                 " FROM t WINDOW w AS (ORDER BY rowid ROWS ?1 - 1 PRECEDING)",
                             {length});
    const Rows rolling = db.run(R"(SELECT count_values, median, p99, p1, mad, stddev FROM
        rolling_stats((SELECT timeseries(rowid, x) FROM t), ?1 || ' rows'))",
                                {length});
    REQUIRE(over.size() == rolling.size());
    for (std::int64_t row = 0; row < std::ssize(over); ++row) {
      if (over[row] == rolling[row] && row % 211 != 0) continue;
      CAPTURE(distribution.name, length, row);
      REQUIRE(over[row] == rolling[row]);
      REQUIRE(over[row] ==
              db.run("SELECT " + format_columns("") + " FROM t WHERE rowid BETWEEN ? AND ?",
                     {row + 2 - length, row + 1})[0]);
    }
  }
}

TEST_CASE("a statistic that is read only for some rows has the same values") {
  Database db;
  Random random(3);
  create_value_table(db, generate_values_with_nulls(kDistributions[0], random, 20'000));
  const std::string query = R"(SELECT time, min, max, median, p95, mad, sum, stddev, increase
                               FROM rolling_stats((SELECT timeseries(rowid, x) FROM t), 300))";
  const Rows all = db.run(query);
  for (const char* filter :
       {" WHERE time % 7 = 0", " WHERE time % 290 < 2", " WHERE value > 400"}) {
    const Rows some = db.run(query + filter);
    REQUIRE(!some.empty());
    for (const Row& row : some) REQUIRE(row == all[row[0].integer() - 1]);
  }
}

TEST_CASE("a frame of a hundred thousand rising values keeps its ranks") {
  Database db;
  db.run(R"(CREATE TABLE t AS WITH RECURSIVE n(x) AS
            (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 400000) SELECT x FROM n)");
  CHECK(db.query_text(R"(SELECT count(*), sum(median = time - 50000 AND mad = 25000)
                   FROM rolling_stats((SELECT timeseries(x, x) FROM t), 100001)
                   WHERE count = 100001)") == "300000|300000");
  CHECK(db.query_text(R"(SELECT sum(m = x - 50000) FROM
                   (SELECT x, median(x) OVER (ROWS 100000 PRECEDING) AS m FROM t))") == "300000");
  CHECK(db.query_text(R"(SELECT sum(p = x - 10000 AND m = 25000) FROM
                   (SELECT x, percentile(x, 90) OVER w AS p, mad(x) OVER w AS m FROM t
                    WINDOW w AS (ROWS 100000 PRECEDING)))") == "300000");
}

TEST_CASE("a sliding mad keeps long runs of equal values in order") {
  Database db;
  Random random(4);
  std::vector<double> values;
  // The few values drift, so that runs also shrink and vanish.
  for (int lowest = 0; lowest < 9; ++lowest) {
    for (int i = 0; i < 700; ++i)
      values.push_back(static_cast<double>(lowest + random.between(0, 4)));
  }
  create_value_table(db, values);
  CHECK(db.run("SELECT mad(x) OVER (ROWS 1499 PRECEDING) FROM t") ==
        db.run("SELECT mad FROM rolling_stats((SELECT timeseries(rowid, x) FROM t), '1500 rows')"));
}

}  // namespace
}  // namespace hopper::test
