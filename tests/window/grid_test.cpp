// The windows that hopping, tumbling, cumulative and hopping_range give.

#include <cstdint>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

std::string query_windows(const std::string& call) {
  return Database().query_text("SELECT * FROM " + call);
}
std::string query_error(const std::string& call) {
  return Database().query_error_message("SELECT * FROM " + call);
}

TEST_CASE("the windows of a time are those that a search of the grid finds") {
  Database db;
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::int64_t hop = random.between(1, 9);
    const std::int64_t size = random.between(hop, 30);
    const std::int64_t origin = random.between(-20, 20);
    const std::int64_t from = random.between(-150, 0);
    const std::int64_t to = random.between(0, 150);
    const std::int64_t first = random.between(-99, 99);
    const std::int64_t last = first + random.between(-2, 20);
    const std::int64_t period = hop * (size / hop);
    Rows hopping;
    Rows range;
    Rows cumulative;
    for (std::int64_t start = from; start < to; ++start) {
      if ((start - origin) % hop != 0 || start + size <= first) continue;
      if (start <= first) hopping.push_back({start, start + size});
      if (start <= last && first <= last) range.push_back({start, start + size});
      if ((start - origin) % period != 0 || start > first) continue;
      for (std::int64_t end = start + hop; end <= start + period; end += hop) {
        if (end > first) cumulative.push_back({start, end});
      }
    }
    const Row parameters{origin, from, to, first, last, size, period, hop};
    CAPTURE(parameters);
    const std::string rest = ", ?8, 'origin=' || ?1, 'from=' || ?2, 'to=' || ?3)";
    REQUIRE(db.run("SELECT * FROM hopping(?4, ?6" + rest, parameters) == hopping);
    REQUIRE(db.run("SELECT * FROM hopping_range(?4, ?5, ?6" + rest, parameters) == range);
    REQUIRE(db.run("SELECT * FROM cumulative(?4, ?7" + rest, parameters) == cumulative);
  }
}

TEST_CASE("days, weeks, months and years agree with SQLite's own calendar") {
  Database db;
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const Cell time = db.query_value("SELECT datetime(?, 'unixepoch')",
                                     {random.between(-11'000'000'000, 250'000'000'000)});
    CAPTURE(time);
    REQUIRE(db.run(R"(SELECT w.* FROM (VALUES ('1 day'), ('1 week'), ('1 month'), ('1 year')),
                                      tumbling(?, column1) AS w)",
                   {time}) == db.run(R"(VALUES
        (date(?1), date(?1, '+1 day')),
        (date(?1, '-6 days', 'weekday 1'), date(?1, '+1 day', 'weekday 1')),
        (date(?1, 'start of month'), date(?1, 'start of month', '+1 month')),
        (date(?1, 'start of year'), date(?1, 'start of year', '+1 year')))",
                                     {time}));
  }
}

TEST_CASE("months hop, and start at their origin") {
  CHECK(query_windows("hopping('2024-02-29', '1 quarter', '2 months')") == "2024-01-01|2024-04-01");
  CHECK(query_windows("tumbling('2024-02-29', '1 year', 'origin=2000-04-06')") ==
        "2023-04-06|2024-04-06");
  CHECK(query_windows("tumbling('2024-03-15 05:00', '1mo', 'origin=2000-01-15 06:00')") ==
        "2024-02-15 06:00:00|2024-03-15 06:00:00");
  CHECK(query_windows("cumulative('2024-02-28 13:00', '1 month', '1 day')") ==
        "2024-02-01|2024-02-29; 2024-02-01|2024-03-01");
  CHECK(query_windows("cumulative('2024-11-02', '1 year', '1 month')") ==
        "2024-01-01|2024-12-01; 2024-01-01|2025-01-01");
}

TEST_CASE("bounds have the type of the times") {
  CHECK(query_windows("tumbling(0.3, 0.1)") == "0.3|0.4");
  CHECK(query_windows("tumbling(1.75, 0.5)") == "1.5|2");
  CHECK(query_windows("tumbling('7', '5')") == "5|10");
  CHECK(query_windows("tumbling(9223372036854775805, 2)") ==
        "9223372036854775804|9223372036854775806");
  CHECK(query_windows("tumbling(1711850709123, '1 minute', 'unit=ms')") ==
        "1711850700000|1711850760000");
  CHECK(query_windows("tumbling(1711850709123456789, '1us', 'unit=ns')") ==
        "1711850709123456000|1711850709123457000");
  CHECK(query_windows("tumbling(2460400.6, '1 day', 'unit=julianday')") == "2460400.5|2460401.5");
  CHECK(query_windows("tumbling(2460400.6, 0.25, 'unit=julianday')") == "2460400.5|2460400.75");
  CHECK(query_windows("tumbling('2024-03-31 02:05:09.3', 0.25)") ==
        "2024-03-31 02:05:09.250|2024-03-31 02:05:09.500");
  CHECK(query_windows("tumbling('1969-12-31 23:59:59.9999999', '1us')") ==
        "1969-12-31 23:59:59.999999|1970-01-01 00:00:00");
  CHECK(query_windows("tumbling('1880-01-01T12:00Z', '12h', 'timezone=Europe/Berlin')") ==
        "1880-01-01 12:00:00+00:53:28|1880-01-02 00:00:00+00:53:28");
}

TEST_CASE("short windows count elapsed time, and long ones follow the wall clock") {
  const std::string berlin = ", 'timezone=Europe/Berlin')";
  CHECK(query_windows("hopping_range('2024-10-27T00:30Z', '2024-10-27T01:30Z', '1h', '1h'" +
                      berlin) ==
        "2024-10-27 02:00:00+02:00|2024-10-27 02:00:00+01:00; "
        "2024-10-27 02:00:00+01:00|2024-10-27 03:00:00+01:00");
  CHECK(query_windows("tumbling('2024-03-31T01:30Z', '2 hours'" + berlin) ==
        "2024-03-31 03:00:00+02:00|2024-03-31 04:00:00+02:00");
  CHECK(query_windows("tumbling('2024-01-01T00:00Z', '1 hour', 'timezone=Asia/Kolkata')") ==
        "2024-01-01 05:00:00+05:30|2024-01-01 06:00:00+05:30");
  CHECK(Database().query_text("SELECT end_epoch - start_epoch FROM tumbling('2024-03-31', '1d'" +
                              berlin) == "82800");
  CHECK(query_windows(
            "hopping_range('2011-12-29', '2011-12-31', '1d', '1d', 'timezone=Pacific/Apia')") ==
        "2011-12-29|2011-12-31; 2011-12-31|2012-01-01");
  CHECK(query_windows("cumulative('2024-03-31T21:30Z', '1 day', '1 hour'" + berlin) ==
        "2024-03-31 00:00:00+01:00|2024-04-01 00:00:00+02:00");
}

TEST_CASE("origin, from and to are local in a zone") {
  const std::string shift = "tumbling('2024-07-01T12:00Z', '1 day', 'timezone=Europe/Berlin', ";
  for (const std::string origin : {"2020-01-01 06:00", "2020-01-01T05:00Z", "1577854800"}) {
    CHECK(query_windows(shift + "'origin=" + origin + "')") ==
          "2024-07-01 06:00:00+02:00|2024-07-02 06:00:00+02:00");
  }
  CHECK(query_windows(shift + "'from=2024-07-01', 'to=2024-07-01 00:01')") ==
        "2024-07-01|2024-07-02");
  CHECK(query_windows(shift + "'to=2024-07-01')").empty());
}

TEST_CASE("from=now and to=now read the clock") {
  CHECK(query_windows("tumbling('2020-01-01', '1 day', 'from=now')").empty());
  CHECK(query_windows("tumbling('2020-01-01', '1 day', 'to=NOW')") == "2020-01-01|2020-01-02");
  CHECK(query_windows("tumbling('9000-01-01', '1 day', 'to=now')").empty());
}

TEST_CASE("from= and to= add a duration to now") {
  Database db;
  // The times are hours from the bounds, so the two readings of the clock need not be equal.
  const std::string query = R"(
      SELECT group_concat(column1)
      FROM (VALUES (-1000), (-9), (-2), (20), (30)),
           tumbling(datetime('now', column1 || ' hours'), '1 minute', ?, ?, 'input_timezone=UTC'))";
  CHECK(db.query_text(query, {"from=now-6h", "to=now+1d"}) == "-2,20");
  CHECK(db.query_text(query, {"from=NOW - 1 month", "timezone=Asia/Tokyo"}) == "-9,-2,20,30");
  CHECK_THAT(db.query_error_message(query, {"from=now-6", "to=now"}),
             contains_substring("'from=now-6h'"));
  CHECK_THAT(db.query_error_message(query, {"origin=now", "to=now"}),
             contains_substring("not a fixed time"));
}

TEST_CASE("under closed=right a time on a bound belongs to the window that ends there") {
  CHECK(query_windows("hopping(20, 20, 10, 'closed=right')") == "0|20; 10|30");
  CHECK(query_windows("hopping(20, 20, 10, 'closed=left')") == "10|30; 20|40");
  CHECK(query_windows("tumbling(20.000001, 10, 'closed=right')") == "20|30");
  CHECK(query_windows("cumulative(20, 20, 10, 'closed=right')") == "0|20");
  CHECK(query_windows("hopping_range(0, 30, 10, 10, 'closed=right', 'from=0', 'to=20')") ==
        "0|10; 10|20");
  CHECK(query_windows("tumbling('2024-03-31T22:00Z', '1mo', 'closed=right', "
                      "'timezone=Europe/Berlin')") == "2024-03-01|2024-04-01");
  CHECK_THAT(query_error("tumbling(1, 10, 'closed=both')"),
             contains_substring("closed=left, closed=right"));
}

TEST_CASE("a missing time has no window, but its other arguments are still checked") {
  for (const std::string time : {"NULL", "''", "' n/a '", "'NaN'"}) {
    CHECK(query_windows("hopping(" + time + ", 4, 2)").empty());
    CHECK(query_windows("hopping_range(1, " + time + ", 4, 2)").empty());
  }
  CHECK_THAT(query_error("hopping(NULL, 2, 4)"), contains_substring("is longer than"));
}

TEST_CASE("an invalid grid is an error") {
  CHECK(query_error("hopping(1, '5 minutes', '1 hour')") ==
        "hopping: hop '1 hour' is longer than size '5 minutes'; the order is "
        "hopping(time, size, hop)");
  CHECK_THAT(query_error("hopping(1, 1000001, 1)"),
             contains_substring("more than 1,000,000 windows"));
  CHECK_THAT(query_error("cumulative(1, '1 year', '1 s')"),
             contains_substring("use a longer step"));
  CHECK_THAT(query_error("hopping(1, '1 month', '1 day')"),
             contains_substring("give both in months"));
  CHECK_THAT(query_error("tumbling(1, '1 month', 'origin=2024-01-29')"),
             contains_substring("up to the 28th"));
  CHECK_THAT(query_error("cumulative(1, 10, 3)"),
             contains_substring("step 3 does not divide size 10"));
  CHECK_THAT(query_error("cumulative(1, '1 month', '7 hours')"),
             contains_substring("divides a day"));
  CHECK_THAT(query_error("tumbling(9223372036854775807, 10)"),
             contains_substring("cannot be represented"));
  CHECK_THAT(query_error("tumbling(1e17, 0.5)"), contains_substring("cannot be represented"));
  CHECK_THAT(query_error("tumbling('9999-12-31', '1 day')"),
             contains_substring("after the year 9999"));
  CHECK_THAT(query_error("hopping('0000-01-01', '2 days', '1 day')"),
             contains_substring("before the year 0000"));
  CHECK_THAT(query_error("tumbling('2024-01-01', 1e15)"),
             contains_substring("the limit is 10,000 years"));
  CHECK_THAT(query_error("(SELECT local_time('9999-12-31 23:00', 'Asia/Tokyo'))"),
             contains_substring("after the year"));
  CHECK_THAT(query_error("tumbling(1e15, '1 month', 'unit=s')"),
             contains_substring("outside the years"));
  CHECK_THAT(query_error("hopping_range(1, '2024-01-01', 4, 2)"),
             contains_substring("earlier times are numbers"));
  CHECK_THAT(
      query_error("tumbling('2024-01-01 10:00', '1 day', 'timezone=Asia/Tokyo')"),
      contains_substring("input_timezone=UTC") && contains_substring("input_timezone=Asia/Tokyo"));
}

}  // namespace
}  // namespace hopper::test
