// The formats and limits of durations.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

TEST_CASE("durations are read in every format") {
  Database db;
  const auto get_seconds = [&db](const Cell& duration) {
    return db.query_text("SELECT window_end - window_start FROM tumbling(0, ?)", {duration});
  };
  for (const char* text : {"90 minutes", "1.5 HOURS", "1h30m", "1H30M", " 1 hr 30 mins ", "PT1H30M",
                           "pt90m", "5400", "+5400 secs", "5400000ms", ".0625d"}) {
    CHECK(get_seconds(text) == "5400");
  }
  CHECK(get_seconds("P1W") == "604800");
  CHECK(get_seconds("P1DT1S") == "86401");
  CHECK(get_seconds("250 microseconds") == "0.00025");
  for (const char* text : {"1 quarter", "3mo", "P3M", "0.25 years"}) {
    CHECK(get_seconds(text) == "7776000");
  }

  CHECK_THROWS_WITH(get_seconds("1M"), contains_substring("size '1M' is ambiguous"));
  CHECK_THROWS_WITH(get_seconds("1.5 months"), contains_substring("not a whole number of months"));
  CHECK_THROWS_WITH(get_seconds("1 month 1 day"), contains_substring("mixes months"));
  CHECK_THROWS_WITH(get_seconds("-1 day"), contains_substring("negative"));
  CHECK_THROWS_WITH(get_seconds("99999999999999999999999999999999 days"),
                    contains_substring("10,000 years"));
  CHECK_THROWS_WITH(get_seconds("0.1us"), contains_substring("finer than"));
  CHECK_THROWS_WITH(get_seconds(1e30), contains_substring("out of range"));
  for (const Cell& zero : Row{0, -1, 1e-9, "0s"}) {
    CHECK_THROWS_WITH(get_seconds(zero), contains_substring("above zero"));
  }
  for (const Cell& value : Row{{}, "", Blob{"1"}}) {
    CHECK_THROWS_WITH(get_seconds(value), contains_substring("not a duration"));
  }
  for (const char* text : {"hour", "1 fortnight", "1 mss", "P1H", "1h30"}) {
    CHECK_THROWS_WITH(get_seconds(text), contains_substring("cannot read size"));
  }
}

TEST_CASE("nanoseconds are a duration only where the unit is ns") {
  Database db;
  CHECK(db.query_text("SELECT * FROM tumbling(1711850709123456789, '500ns', 'unit=ns')") ==
        "1711850709123456500|1711850709123457000");
  CHECK_THAT(db.query_error_message("SELECT * FROM tumbling('2024-01-01', '500ns')"),
             contains_substring("size '500ns' is finer than") && contains_substring("unit=ns"));
}

TEST_CASE("MS in upper case is an ambiguous unit") {
  Database db;
  const std::string query = "SELECT window_end FROM tumbling('2025-01-01', ?)";
  CHECK_THAT(db.query_error_message(query, {"2MS"}),
             contains_substring("'ms' for milliseconds or 'mo' for months"));
  CHECK(db.query_text(query, {"2ms"}) == "2025-01-01 00:00:00.002");
  CHECK(db.query_text(query, {"2mo"}) == "2025-03-01");
}

}  // namespace
}  // namespace hopper::test
