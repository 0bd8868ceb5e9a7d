// Plain dates, fixed offsets, abbreviations, and the clock times that a zone repeats or skips.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

std::string query_windows(const std::string& arguments) {
  return Database().query_text("SELECT * FROM tumbling(" + arguments + ")");
}

TEST_CASE("epoch and local_time take the earliest instant unless ambiguous= is given") {
  Database db;
  const auto convert_to_utc = [&db](const char* time, const std::string& option) {
    return db.query_text("SELECT local_time(?, 'UTC', 'input_timezone=Europe/Berlin', ?)",
                         {time, option});
  };
  CHECK(convert_to_utc("2024-07-01 12:00Z", "unit=s") == "2024-07-01 12:00:00");
  CHECK(convert_to_utc("2024-03-31 02:30", "unit=s") == "2024-03-31 01:00:00");
  CHECK(convert_to_utc("2024-10-27 02:30", "unit=s") == "2024-10-27 00:30:00");
  CHECK(convert_to_utc("2024-10-27 02:30:00.5", "ambiguous=latest") == "2024-10-27 01:30:00.500");
  CHECK(convert_to_utc("2024-10-27 03:00", "ambiguous=error") == "2024-10-27 02:00:00");
  CHECK_THROWS_WITH(convert_to_utc("2024-10-27 02:00", "ambiguous=error"),
                    contains_substring("occurs twice"));
  CHECK_THROWS_WITH(convert_to_utc("2024-03-31 02:00", "ambiguous=error"),
                    contains_substring("does not exist in Europe/Berlin"));
}

TEST_CASE("a repeated clock time is an error if its instants lie in different windows") {
  const std::string time = "'2024-10-27 02:30', ";
  const std::string zone = ", 'input_timezone=Europe/Berlin'";
  CHECK_THROWS_WITH(query_windows(time + "'1h'" + zone),
                    contains_substring("02:30") && contains_substring("ambiguous=earliest"));
  CHECK(query_windows(time + "'1h', 'ambiguous=earliest'" + zone) ==
        "2024-10-27 00:00:00|2024-10-27 01:00:00");
  CHECK(query_windows(time + "'1h', 'ambiguous=latest'" + zone) ==
        "2024-10-27 01:00:00|2024-10-27 02:00:00");
  CHECK(query_windows(time + "'2h'" + zone) == "2024-10-27 00:00:00|2024-10-27 02:00:00");
  CHECK(query_windows(time + "'1d', 'timezone=Europe/Berlin'" + zone) == "2024-10-27|2024-10-28");
}

TEST_CASE("a skipped clock time is an error that offers the standard offset") {
  const std::string arguments = "'2025-03-09 02:15', '15 min', ";
  CHECK_THROWS_WITH(query_windows(arguments + "'input_timezone=America/Chicago'"),
                    contains_substring("input_timezone=-06:00"));
  CHECK(query_windows(arguments + "'input_timezone=-06:00'") ==
        "2025-03-09 08:15:00|2025-03-09 08:30:00");
  CHECK(query_windows(arguments + "'input_timezone=America/Chicago', 'ambiguous=earliest'") ==
        "2025-03-09 08:00:00|2025-03-09 08:15:00");
}

TEST_CASE("a plain date is a date on the report's calendar") {
  CHECK(query_windows("'2024-05-01', '1mo', 'input_timezone=Europe/Berlin'") ==
        "2024-05-01|2024-06-01");
  CHECK(query_windows("'1 May 2024', '1d', 'input_timezone=Asia/Tokyo', 'timezone=-08'") ==
        "2024-05-01|2024-05-02");
  CHECK(query_windows("'2024-05-01', '1d', 'input_timezone=America/Denver', 'from=2024-05-01'") ==
        "2024-05-01|2024-05-02");
  CHECK(Database().query_text(R"(SELECT local_time('2024-05-01', 'America/New_York'),
            local_time('1/5/2024', 'America/New_York', 'format=%d/%m/%Y'),
            local_time('2024-05-01 00:00', 'America/New_York'),
            local_time('2024-07-01', 'UTC', 'input_timezone=Europe/Berlin'))") ==
        "2024-05-01 00:00:00|2024-05-01 00:00:00|2024-04-30 20:00:00|2024-06-30 22:00:00");
}

TEST_CASE("a UTC offset is a zone, with the sign of ISO 8601") {
  Database db;
  const std::string query = "SELECT substr(local_time('2025-05-14T12:00Z', ?), 12, 5)";
  for (const char* zone : {"-3", "-03", "-0300", "-300", "-3:00", "UTC-3", "gmt-03:00"}) {
    CHECK(db.query_text(query, {zone}) == "09:00");
  }
  CHECK(db.query_text(query, {"GMT+5:45"}) == "17:45");
  CHECK(db.query_text(query, {"Etc/GMT+3"}) == "09:00");
  CHECK_THAT(db.query_error_message(query, {"+15"}), contains_substring("more than 14 hours"));
}

TEST_CASE("an abbreviation is read if input_timezone= uses it at that time") {
  Database db;
  const std::string query = "SELECT local_time(?, 'UTC', 'input_timezone=Europe/Paris')";
  CHECK(db.query_text(query, {"2024-10-27 02:30 CEST"}) == "2024-10-27 00:30:00");
  CHECK(db.query_text(query, {"Sun Oct 27 02:30:00 cet 2024"}) == "2024-10-27 01:30:00");
  CHECK_THAT(db.query_error_message(query, {"2024-07-01 12:00 CET"}),
             contains_substring("which is on CEST then"));
  CHECK_THAT(db.query_error_message("SELECT epoch('2024-07-01 12:00 CEST')"),
             contains_substring("add input_timezone="));
  CHECK(query_windows("'2024-10-27 02:30 CET', '1h', 'input_timezone=Europe/Paris'") ==
        "2024-10-27 01:00:00|2024-10-27 02:00:00");
  CHECK(query_windows("'2024-07-01 12:00Z', '1d', 'input_timezone=Europe/Paris', 'timezone=UTC', "
                      "'origin=2024-07-01 08:00 CEST'") ==
        "2024-07-01 06:00:00+00:00|2024-07-02 06:00:00+00:00");
}

TEST_CASE("one-pass tables and views read each kind of local time") {
  Database db;
  db.run(R"(CREATE TABLE t AS SELECT column1 AS ts, column2 AS v
            FROM (VALUES ('2024-10-27', 1), ('2024-10-27 02:30 CEST', 2), ('2024-10-27 02:30 CET', 4),
                         ('2024-10-27 02:30', 8), ('2024-10-27T02:30Z', 16));
            CREATE VIRTUAL TABLE hourly USING tumbling_view(t, ts, '1h', sum(v) AS sum))");
  for (const std::string call : {"tumbling_stats((SELECT timeseries(ts, v) FROM t), ", "hourly("}) {
    const std::string query = "SELECT time(start_epoch, 'unixepoch'), sum FROM " + call +
                              "?, 'input_timezone=Europe/Paris', ?)";
    CHECK_THAT(db.query_error_message(query, {"1h", "ambiguous=error"}),
               contains_substring("occurs twice"));
    CHECK(db.query_text(query, {"1h", "ambiguous=latest"}) ==
          "00:00:00|3.0; 01:00:00|12.0; 02:00:00|16.0");
    CHECK(db.query_text(query, {"1d", "timezone=Europe/Paris"}) == "22:00:00|31.0");
  }
}

TEST_CASE("hourly windows start on the local hour under each offset of Lord Howe") {
  CHECK(query_windows("'2025-06-18T14:20+10:30', '1h', 'timezone=Australia/Lord_Howe'") ==
        "2025-06-18 14:00:00+10:30|2025-06-18 15:00:00+10:30");
  CHECK(query_windows("'2025-01-18T14:20+11:00', '1h', 'timezone=Australia/Lord_Howe'") ==
        "2025-01-18 14:00:00+11:00|2025-01-18 15:00:00+11:00");
}

}  // namespace
}  // namespace hopper::test
