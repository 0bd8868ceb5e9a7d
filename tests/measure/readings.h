// Random irregular readings, for the measures that look past their window.
#pragma once

#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {

struct Reading {
  std::int64_t time;
  std::optional<double> value;
};

/// In time order, from -10 on, with equal times, gaps and NULLs.
inline std::vector<Reading> generate_readings(Random& random, int count) {
  const bool is_counter = random.chance(0.5);
  const double offset = random.one_of({0.0, 1.7e9});
  std::vector<Reading> readings;
  std::int64_t time = -10;
  double total = offset;
  for (int i = 0; i < count; ++i) {
    time += random.one_of({0, 1, 1, 2, 3, 4, 11});
    total = random.chance(0.25) ? total * random.one_of({0.0, 0.5, 0.89, 0.91, 1.0})
                                : total + 9 * random.fraction();
    const double gauge = random.chance(0.05) ? 1e30 : offset + random.fraction() - 0.5;
    readings.push_back({time, is_counter ? total : gauge});
    if (random.chance(0.15)) readings.back().value.reset();
  }
  return readings;
}

/// Creates t(k, ts, x), in which the key 1 has `readings`, and the keys 0 and 2 have others.
inline Database create_readings_database(Random& random, const std::vector<Reading>& readings) {
  Rows rows;
  for (const int key : {2, 1, 0}) {
    for (const Reading& reading : key == 1 ? readings : generate_readings(random, 8)) {
      rows.push_back({key, reading.time, reading.value ? Cell(*reading.value) : Cell()});
    }
  }
  Database db;
  db.run("CREATE TABLE t(k INTEGER, ts INTEGER, x REAL); CREATE INDEX t_time ON t(ts)");
  db.insert("t", rows);
  return db;
}

/// Checks that random conditions on `k` and `time_column` change no bit of the rows they select.
inline void check_conditions_select_rows(Database& db, Random& random, const std::string& view,
                                         const std::string& time_column) {
  db.run(std::format("DROP TABLE IF EXISTS copy; CREATE TABLE copy AS SELECT * FROM {}", view));
  REQUIRE(db.query_value("SELECT count(*) FROM copy") != 0);
  for (const char* comparison : {"=", "<", "<=", ">", ">="}) {
    const Cell time = db.query_value(
        std::format("SELECT {} FROM copy LIMIT 1 OFFSET ? % (SELECT count(*) FROM copy)",
                    time_column),
        {random.between(0, 1000)});
    const std::string condition =
        std::format(" WHERE {} {} ?{}", time_column, comparison,
                    random.one_of({"", " AND k = 1", " AND k IN (1, 2)"}));
    CAPTURE(condition, time);
    CHECK(db.run(std::format("SELECT * FROM {}{}", view, condition), {time}) ==
          db.run("SELECT * FROM copy" + condition, {time}));
  }
}

}  // namespace hopper::test
