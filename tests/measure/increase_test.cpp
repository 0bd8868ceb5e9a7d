// increase: corrections, restarts, and readings that lie exactly on a bound.

#include <format>

#include "measure/rational.h"
#include "measure/readings.h"

namespace hopper::test {
namespace {

/// The growth in the window [start, start + size) of a grid, by the rule for each reading.
Cell compute_expected_increase(const std::vector<Reading>& readings, std::int64_t start,
                               std::int64_t size) {
  Rational increase;
  bool has_result = false;
  std::optional<Reading> previous;
  std::optional<std::int64_t> earlier_time;  // The last one before the reading's own.
  for (const Reading& reading : readings) {
    if (!reading.value) continue;
    if (previous && previous->time < reading.time) earlier_time = previous->time;
    const bool is_inside = reading.time >= start && reading.time < start + size;
    const bool is_on_bound = reading.time == start || reading.time == start + size;
    const bool is_moved = is_on_bound && earlier_time && reading.time - *earlier_time <= size;
    has_result = has_result || is_inside;
    if (previous && is_inside != is_moved) {
      const Rational value = to_rational(*reading.value);
      const Rational growth = value - to_rational(*previous->value);
      const bool is_restart = growth * Rational{10} < to_rational(-std::abs(*previous->value));
      increase = increase + (is_restart ? value : growth);
    }
    previous = reading;
  }
  return has_result ? round_to_real(increase) : Cell();
}

TEST_CASE("increase is the correctly rounded sum of the growth, in views and one-pass tables") {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const std::vector<Reading> readings = generate_readings(random, 25);
    const std::int64_t hop = random.between(1, 4);
    const std::int64_t size = hop * random.one_of({1, 1, 4});
    CAPTURE(round, size, hop);
    Database db = create_readings_database(random, readings);
    db.run(std::format(
        "CREATE VIRTUAL TABLE v USING hopping_view(t, ts, {}, {}, group_by(k), increase(x))", size,
        hop));
    const Rows rows = db.run("SELECT window_start, x_increase FROM v WHERE k = 1");
    REQUIRE_FALSE(rows.empty());
    for (const Row& row : rows) {
      CAPTURE(row[0]);
      CHECK(row[1] == compute_expected_increase(readings, row[0].integer(), size));
    }
    CHECK(db.run("SELECT window_start, increase FROM hopping_stats("
                 "(SELECT timeseries(ts, x) FROM t WHERE k = 1), ?, ?)",
                 {size, hop}) == rows);
    check_conditions_select_rows(db, random, "v", random.one_of({"window_start", "window_end"}));
  }
}

std::string query_increases(const std::string& readings, const std::string& table,
                            const std::string& arguments) {
  return Database().query_text(std::format(
      "SELECT increase FROM {}((SELECT timeseries(column1, column2) FROM (VALUES {})), {})", table,
      readings, arguments));
}

TEST_CASE("growth up to a bound counts once, where windows differ in length") {
  CHECK(query_increases("('2023-01-01', 10), ('2023-02-01', 13), ('2023-03-01', 17), "
                        "('2023-04-01', 22), ('2023-06-01', 30)",
                        "tumbling_stats", "'1 month'") == "3.0; 4.0; 5.0; 0.0; 8.0");
  // The three days have 24, 25 and 24 hours.
  CHECK(query_increases("('2024-10-26', 10), ('2024-10-27', 13), ('2024-10-28', 17), "
                        "('2024-10-29', 22)",
                        "tumbling_stats",
                        "'1 day', 'timezone=Europe/Berlin'") == "3.0; 4.0; 5.0; 0.0");
  CHECK(query_increases("(1, 10), (4, 13), (7, 17)", "cumulative_stats", "4, 2") ==
        "0.0; 3.0; 0.0; 4.0");
}

TEST_CASE("in right-closed windows, growth belongs to the window of its reading") {
  CHECK(query_increases("(0, 10), (10, 13), (20, 17), (50, 22)", "tumbling_stats",
                        "10, 'closed=right'") == "0.0; 3.0; 4.0; 5.0");
}

}  // namespace
}  // namespace hopper::test
