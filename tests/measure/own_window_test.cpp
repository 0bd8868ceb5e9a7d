// Which events a measure's window contains: OVER, OFFSET, closed=, align=, unbounded and months.
// Event i has the value 2^i, so a sum identifies the events of its frame.

#include <algorithm>
#include <chrono>
#include <format>

#include "measure/readings.h"

namespace hopper::test {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t kHoursPerDay = 24;
constexpr std::int64_t kUnbounded = 1'000'000'000;

using Times = std::vector<std::int64_t>;

Times generate_times(Random& random, std::int64_t first_time, std::int64_t step) {
  Times times{first_time};
  while (times.size() < 50)
    times.push_back(times.back() + step * random.one_of({0, 1, 1, 2, 3, 9}));
  return times;
}

/// Creates t(k, ts, x) with one key. `time_expression` converts the column `time` to `ts`.
Database create_database(const Times& times, const std::string& time_expression = "time") {
  Rows rows;
  for (const std::int64_t time : times) rows.push_back({time, std::int64_t{1} << rows.size()});
  Database db;
  db.run("CREATE TABLE events(time, x)");
  db.insert("events", rows);
  db.run(
      std::format("CREATE TABLE t AS SELECT 1 AS k, {} AS ts, x FROM events;"
                  "CREATE INDEX t_time ON t(ts)",
                  time_expression));
  return db;
}

/// The sum over the event indexes [begin, end), which may reach past the events.
Cell sum_events(const Times& times, std::int64_t begin, std::int64_t end) {
  begin = std::clamp<std::int64_t>(begin, 0, std::ssize(times));
  end = std::clamp<std::int64_t>(end, begin, std::ssize(times));
  if (begin == end) return {};
  return static_cast<double>((std::int64_t{1} << end) - (std::int64_t{1} << begin));
}

std::int64_t count_events_through(const Times& times, std::int64_t last_time) {
  return std::ranges::count_if(times, [&](std::int64_t time) { return time <= last_time; });
}

/// The sum over the times (start, end].
Cell sum_right_closed(const Times& times, std::int64_t start, std::int64_t end) {
  return sum_events(times, count_events_through(times, start), count_events_through(times, end));
}

std::string format_size(std::int64_t size) {
  return size == kUnbounded ? "unbounded" : std::to_string(size);
}

TEST_CASE("OVER and OFFSET move a grid's windows, and add or remove no row") {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const Times times = generate_times(random, -30, 1);
    const std::string windows =
        random.one_of({"tumbling_view(t, ts, 5", "hopping_view(t, ts, 6, 2, from=0",
                       "tumbling_view(t, ts, 3, empty=keep", "cumulative_view(t, ts, 12, 4"});
    const bool is_right_closed = random.chance(0.5);
    const auto size = random.one_of<std::int64_t>({1, 7, 30, kUnbounded});
    const std::int64_t offset = random.between(1, 25);
    CAPTURE(round, windows, is_right_closed, size, offset);
    Database db = create_database(times);
    db.run(std::format(R"(
        CREATE VIRTUAL TABLE plain USING {0}, closed={1}, sum(x));
        CREATE VIRTUAL TABLE v USING {0}, closed={1}, group_by(k), sum(x), sum(x) OVER {2} AS sized,
          sum(x) OFFSET {3} AS moved, sum(x) OVER {2} OFFSET {3} AS sized_and_moved))",
                       windows, is_right_closed ? "right" : "left", format_size(size), offset));
    Rows expected = db.run("SELECT window_start, window_end FROM plain");
    REQUIRE_FALSE(expected.empty());
    for (Row& row : expected) {
      const std::int64_t start = row[0].integer() - (is_right_closed ? 0 : 1);
      const std::int64_t end = row[1].integer() - (is_right_closed ? 0 : 1);
      row.insert(row.end(),
                 {sum_right_closed(times, start, end), sum_right_closed(times, end - size, end),
                  sum_right_closed(times, start - offset, end - offset),
                  sum_right_closed(times, end - offset - size, end - offset)});
    }
    CHECK(db.run("SELECT window_start, window_end, x_sum, sized, moved, sized_and_moved FROM v") ==
          expected);
    check_conditions_select_rows(db, random, "v", random.one_of({"window_start", "window_end"}));
  }
}

/// A rolling frame, or the argument of OVER or OFFSET.
struct Length {
  std::int64_t amount;
  bool counts_rows;

  [[nodiscard]] std::string format() const {
    return counts_rows ? std::format("'{} rows'", amount) : format_size(amount);
  }
};

/// A time, and the count of events up to and including the row there.
struct Position {
  std::int64_t time;
  std::int64_t event_end;
};

Position move_back(const Times& times, Position position, Length length) {
  if (!length.counts_rows) {
    const std::int64_t time = position.time - length.amount;
    return {time, count_events_through(times, time)};
  }
  const std::int64_t event_end = position.event_end - length.amount;
  return {event_end > 0 ? times[event_end - 1] : -2 * kUnbounded, event_end};
}

Cell sum_frame(const Times& times, Position end, Length size) {
  return size.counts_rows ? sum_events(times, end.event_end - size.amount, end.event_end)
                          : sum_right_closed(times, end.time - size.amount, end.time);
}

TEST_CASE("OVER and OFFSET in a rolling view count rows or time") {
  Random random(2);
  const auto generate_length = [&] { return Length{random.between(1, 12), random.chance(0.5)}; };
  for (int round = 0; round < 60; ++round) {
    const Times times = generate_times(random, -30, 1);
    const Length frame = random.chance(0.2) ? Length{kUnbounded, false} : generate_length();
    const Length size = random.chance(0.2) ? Length{kUnbounded, false} : generate_length();
    const Length offset = generate_length();
    CAPTURE(round, frame.format(), size.format(), offset.format());
    Database db = create_database(times);
    db.run(std::format(R"(
        CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {0}, sum(x), sum(x) OVER {1} AS sized,
          sum(x) OFFSET {2} AS moved, sum(x) OVER {1} OFFSET {2} AS sized_and_moved))",
                       frame.format(), size.format(), offset.format()));
    Rows expected;
    for (const std::int64_t time : times) {
      const Position own{time, std::ssize(expected) + 1};
      const Position moved = move_back(times, own, offset);
      expected.push_back({sum_frame(times, own, frame), sum_frame(times, own, size),
                          sum_frame(times, moved, frame), sum_frame(times, moved, size)});
    }
    CHECK(db.run("SELECT x_sum, sized, moved, sized_and_moved FROM v") == expected);
    check_conditions_select_rows(db, random, "v", "ts");
  }
}

TEST_CASE("align=center centers a frame of rows or of time") {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    const Times times = generate_times(random, -30, 1);
    const Length frame{random.between(1, 12), random.chance(0.5)};
    CAPTURE(round, frame.format());
    Database db = create_database(times);
    db.run(std::format("CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {}, align=center, sum(x))",
                       frame.format()));
    Rows expected;
    for (const std::int64_t time : times) {
      const std::int64_t first_row = std::ssize(expected) - frame.amount / 2;
      const std::int64_t end_time = time + frame.amount / 2;
      expected.push_back({frame.counts_rows
                              ? sum_events(times, first_row, first_row + frame.amount)
                              : sum_right_closed(times, end_time - frame.amount, end_time)});
    }
    CHECK(db.run("SELECT x_sum FROM v") == expected);
    CHECK(db.run(std::format("SELECT sum FROM rolling_stats((SELECT timeseries(ts, x) FROM t), {}, "
                             "'align=center')",
                             frame.format())) == expected);
    check_conditions_select_rows(db, random, "v", "ts");
  }
}

struct ShiftedHour {
  std::int64_t hour;  ///< Since 1970. The month's last hour if the month lacks the day.
  bool is_exact;
};

ShiftedHour subtract_months(std::int64_t hour, int month_count) {
  const auto date = chrono::year_month_day(chrono::sys_days(chrono::days(hour / kHoursPerDay))) -
                    chrono::months(month_count);
  const auto day = date.ok() ? chrono::sys_days(date)
                             : chrono::sys_days(date.year() / date.month() / chrono::last);
  return {day.time_since_epoch().count() * kHoursPerDay +
              (date.ok() ? hour % kHoursPerDay : kHoursPerDay - 1),
          date.ok()};
}

/// In hours, around the ends of the months from January to May 2024.
Times generate_hours(Random& random) {
  Times hours;
  while (hours.size() < 50) {
    const chrono::sys_days first_day =
        chrono::year(2024) / static_cast<int>(random.between(2, 6)) / 1;
    hours.push_back(first_day.time_since_epoch().count() * kHoursPerDay +
                    6 * random.between(-16, 4));
  }
  std::ranges::sort(hours);
  return hours;
}

TEST_CASE("frames and offsets in months follow the calendar") {
  Random random(4);
  for (int round = 0; round < 20; ++round) {
    const Times hours = generate_hours(random);
    const int month_count = random.one_of({1, 2, 3});
    CAPTURE(round, month_count);
    Database db = create_database(
        hours, random.one_of({"time * 3600", "datetime(time * 3600, 'unixepoch')"}));
    db.run(std::format(R"(
        CREATE VIRTUAL TABLE rolling USING rolling_view(t, ts, '{0} months', sum(x),
          sum(x) OVER '1 row' OFFSET '{0} months' AS as_of);
        CREATE VIRTUAL TABLE daily USING tumbling_view(t, ts, '1 day', group_by(k),
          sum(x) OFFSET '{0} months' AS moved))",
                       month_count));
    Rows expected;
    for (const std::int64_t hour : hours) {
      const std::int64_t start = subtract_months(hour, month_count).hour;
      const std::int64_t event_end = count_events_through(hours, start);
      expected.push_back(
          {sum_right_closed(hours, start, hour), sum_events(hours, event_end - 1, event_end)});
    }
    CHECK(db.run("SELECT x_sum, as_of FROM rolling") == expected);
    for (const Row& row : db.run("SELECT start_epoch / 3600, moved FROM daily")) {
      const auto [start, is_exact] = subtract_months(row[0].integer(), month_count);
      CHECK(row[1] ==
            (is_exact ? sum_right_closed(hours, start - 1, start - 1 + kHoursPerDay) : Cell()));
    }
    check_conditions_select_rows(db, random, "rolling", "ts");
    check_conditions_select_rows(db, random, "daily", "window_start");
  }
}

TEST_CASE("days in OVER and OFFSET are those of the report's time zone") {
  Database db;
  // One event an hour. In Berlin, 2024-03-31 has 23 hours.
  db.run(R"(CREATE TABLE t AS SELECT window_start AS ts
            FROM hopping_range('2024-03-29 23:00Z', '2024-04-01 21:00Z', '1h', '1h');
            CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, '1 day', timezone='Europe/Berlin',
              input_timezone=UTC, count(*), count(*) OFFSET '1 day' AS yesterday,
              count(*) OVER '2 days' AS two_days))");
  CHECK(db.query_text("SELECT * FROM v") ==
        "2024-03-30|2024-03-31|24|0|24; 2024-03-31|2024-04-01|23|24|47; "
        "2024-04-01|2024-04-02|24|23|47");
}

}  // namespace
}  // namespace hopper::test
