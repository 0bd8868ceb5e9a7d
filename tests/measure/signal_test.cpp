// time_weighted_avg, interpolate, locf and rate. Times are integers, so the oracle integrates the
// signal one unit of time at a time, in rational arithmetic.

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "measure/rational.h"
#include "measure/readings.h"

namespace hopper::test {
namespace {

constexpr std::int64_t kNoMaxGap = 1'000'000;
constexpr auto kMeasures =
    "time_weighted_avg(x) AS held, time_weighted_avg(x, 'linear') AS linear, rate(x) AS rate, "
    "interpolate(x) AS interpolated, locf(x) AS carried";

struct ExpectedSample {
  Cell value;
  double magnitude = 0;  ///< Of the largest value involved.
};

void check_close(const Cell& actual, const ExpectedSample& expected) {
  CAPTURE(actual, expected.value);
  REQUIRE(actual.is_null() == expected.value.is_null());
  if (actual.is_null()) return;
  CHECK(std::abs(actual.real() - expected.value.real()) <= 1e-15 * expected.magnitude);
}

class SignalOracle {
 public:
  enum class Integrand { kHeld, kLinear, kRate };

  SignalOracle(const std::vector<Reading>& readings, std::int64_t max_gap) : max_gap_(max_gap) {
    for (const Reading& reading : readings) {
      if (reading.value) values_[reading.time] = *reading.value;
    }
  }

  /// `last_reading` is the result where the signal covers none of the time from `start` to `end`.
  [[nodiscard]] ExpectedSample compute_average(Integrand integrand, std::int64_t start,
                                               std::int64_t end,
                                               const ExpectedSample& last_reading = {}) const {
    Rational integral;
    std::int64_t covered_length = 0;
    double magnitude = 0;
    for (std::int64_t time = start; time < end; ++time) {
      const std::optional<Segment> segment = find_segment(time);
      if (!segment) continue;
      if (integrand == Integrand::kHeld ? time - segment->time >= max_gap_ : !segment->has_line) {
        continue;
      }
      integral = integral + (integrand == Integrand::kHeld     ? to_rational(segment->value)
                             : integrand == Integrand::kLinear ? segment->sample({2 * time + 1, 2})
                                                               : segment->compute_rate());
      magnitude = std::max(magnitude, integrand == Integrand::kHeld ? std::abs(segment->value)
                                                                    : segment->get_magnitude());
      ++covered_length;
    }
    if (covered_length == 0) return last_reading;
    return {round_to_real(integral / Rational{covered_length}), magnitude};
  }

  [[nodiscard]] ExpectedSample interpolate_at(std::int64_t time) const {
    if (values_.contains(time)) return {values_.at(time)};
    const std::optional<Segment> segment = find_segment(time);
    if (!segment || !segment->has_line) return {};
    return {round_to_real(segment->sample({time})), segment->get_magnitude()};
  }

  /// The last reading from `first_time` to `last_time`, both included.
  [[nodiscard]] ExpectedSample find_last_reading(std::int64_t first_time,
                                                 std::int64_t last_time) const {
    const std::optional<Segment> segment = find_segment(last_time);
    return {segment && segment->time >= first_time ? segment->value : Cell()};
  }

  /// Checks the averages of `kMeasures`, which start at `row[2]`.
  void check_averages(const Row& row, std::int64_t start, std::int64_t end,
                      const ExpectedSample& last_reading) const {
    check_close(row[2], compute_average(Integrand::kHeld, start, end, last_reading));
    check_close(row[3], compute_average(Integrand::kLinear, start, end, last_reading));
    check_close(row[4], compute_average(Integrand::kRate, start, end));
  }

 private:
  struct Segment {
    std::int64_t time;
    double value;
    bool has_line = false;
    std::int64_t length = 0;
    double next_value = 0;

    [[nodiscard]] double get_magnitude() const {
      return std::max(std::abs(value), std::abs(next_value));
    }

    [[nodiscard]] Rational sample(const Rational& sample_time) const {
      return to_rational(value) + (to_rational(next_value) - to_rational(value)) *
                                      (sample_time - Rational{time}) / Rational{length};
    }

    [[nodiscard]] Rational compute_rate() const {
      const Rational growth = to_rational(next_value) - to_rational(value);
      const bool is_restart = growth * Rational{10} < to_rational(-std::abs(value));
      return (is_restart ? to_rational(next_value) : growth) / Rational{length};
    }
  };

  /// From the last reading at or before `time` to the next.
  [[nodiscard]] std::optional<Segment> find_segment(std::int64_t time) const {
    const auto next = values_.upper_bound(time);
    if (next == values_.begin()) return std::nullopt;
    const auto [reading_time, value] = *std::prev(next);
    if (next == values_.end()) return Segment{reading_time, value};
    const std::int64_t length = next->first - reading_time;
    return Segment{reading_time, value, length <= max_gap_, length, next->second};
  }

  std::map<std::int64_t, double> values_;
  std::int64_t max_gap_;
};

std::string format_max_gap(std::int64_t max_gap) {
  return max_gap == kNoMaxGap ? "" : std::format(", max_gap={}", max_gap);
}

TEST_CASE("signal measures match the oracle on grids and in sessions") {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const std::vector<Reading> readings = generate_readings(random, random.one_of({1, 2, 16}));
    const auto max_gap = random.one_of<std::int64_t>({kNoMaxGap, kNoMaxGap, 1, 3, 6});
    const std::string windows = random.one_of(
        {"tumbling_view(t, ts, 1", "tumbling_view(t, ts, 4, empty=keep, from=-16, to=60",
         "tumbling_view(t, ts, 3, closed=right, empty=keep", "hopping_view(t, ts, 12, 4, from=-8",
         "cumulative_view(t, ts, 12, 3", "session_view(t, ts, 3"});
    CAPTURE(round, windows, max_gap);
    Database db = create_readings_database(random, readings);
    db.run(std::format("CREATE VIRTUAL TABLE v USING {}, group_by(k), {}{})", windows, kMeasures,
                       format_max_gap(max_gap)));
    const SignalOracle oracle(readings, max_gap);
    const int shift = windows.contains("closed=right") ? 1 : 0;
    for (const Row& row : db.run("SELECT window_start, window_end, held, linear, rate, "
                                 "interpolated, carried FROM v WHERE k = 1")) {
      const std::int64_t start = row[0].integer();
      const std::int64_t end = row[1].integer();
      CAPTURE(start, end);
      oracle.check_averages(row, start, end,
                            oracle.find_last_reading(start + shift, end - 1 + shift));
      check_close(row[5], oracle.interpolate_at(start));
      check_close(row[6], oracle.find_last_reading(end - max_gap, end - 1 + shift));
    }
    check_conditions_select_rows(db, random, "v", random.one_of({"window_start", "window_end"}));
  }
}

TEST_CASE("signal measures match the oracle in rolling views, also under OFFSET") {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    const std::vector<Reading> readings = generate_readings(random, 16);
    const auto max_gap = random.one_of<std::int64_t>({kNoMaxGap, kNoMaxGap, 2, 5});
    const std::int64_t size = random.between(1, 12);
    const int offset = random.one_of({0, 0, 1, 7});
    CAPTURE(round, size, offset, max_gap);
    std::string measures = kMeasures;
    for (std::size_t index = measures.size(); offset > 0 && index > 0; --index) {
      if (measures.compare(index, 4, " AS ") != 0) continue;
      measures.insert(index, std::format(" OFFSET {}", offset));
    }
    Database db = create_readings_database(random, readings);
    db.run(std::format("CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {}, group_by(k), {}{})",
                       size, measures, format_max_gap(max_gap)));
    const SignalOracle oracle(readings, max_gap);
    const Rows rows =
        db.run("SELECT ts, x, held, linear, rate, interpolated, carried FROM v WHERE k = 1");
    REQUIRE(rows.size() == readings.size());
    for (const Row& row : rows) {
      const std::int64_t time = row[0].integer() - offset;
      CAPTURE(time);
      oracle.check_averages(row, time - size, time,
                            oracle.find_last_reading(time - size + 1, time));
      check_close(row[5], oracle.interpolate_at(time));
      check_close(row[6], oracle.find_last_reading(time - max_gap, time));
    }
    check_conditions_select_rows(db, random, "v", "ts");
  }
}

TEST_CASE("a constant signal averages to exactly that constant") {
  Database db;
  db.run(R"(CREATE TABLE t(ts); INSERT INTO t VALUES (0.3), (1.7), (2.9), (7.1), (13.3);
            CREATE VIRTUAL TABLE v USING hopping_view(t, ts, 3, 1, empty=keep,
              time_weighted_avg(0.1) AS held, time_weighted_avg(0.1, 'linear') AS linear))");
  CHECK(db.query_text("SELECT DISTINCT held, linear FROM v") == "0.1|0.1");
}

TEST_CASE("rate is per second in every unit of time") {
  const auto [times, option] = GENERATE(table<std::string, std::string>(
      {{"(1700000000, 0), (1700000010, 25)", "unit=s"},
       {"(1700000000000, 0), (1700000010000, 25)", "unit=ms"},
       {"(1700000000000000000, 0), (1700000010000000000, 25)", "unit=ns"},
       {"('2024-05-01 00:00:01', 0), ('2024-05-01 00:00:11', 25)", "input_timezone=Asia/Tokyo"}}));
  Database db;
  CHECK(db.query_text(std::format(
            R"(CREATE TABLE t(ts, x); INSERT INTO t VALUES {};
               CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, '1 hour', {}, rate(x));
               SELECT x_rate FROM v)",
            times, option)) == "2.5");
}

TEST_CASE("an infinite reading affects only the windows that it reaches") {
  Database db;
  db.run(R"(CREATE TABLE t(ts, x); INSERT INTO t VALUES (0, 1), (2, 9e999), (4, 3), (6, 5), (8, 5);
            CREATE VIRTUAL TABLE v USING hopping_view(t, ts, 4, 2, from=0, to=6,
              time_weighted_avg(x) AS held, time_weighted_avg(x, 'linear') AS linear))");
  CHECK(db.query_text("SELECT held, linear FROM v") == "inf|inf; inf|inf; 4.0|4.5");
}

}  // namespace
}  // namespace hopper::test
