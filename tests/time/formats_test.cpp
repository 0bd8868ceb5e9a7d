// The text formats that are read without a pattern.

#include <array>
#include <cstdint>
#include <ctime>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"
#include "time/strftime_support.h"

namespace hopper::test {
namespace {

TEST_CASE("a time round-trips through each strftime format") {
  const char* format = GENERATE(
      "%F %T", "%FT%TZ", "%Ft%Tz", " %F  %T ", "%F %T UTC", "%F %T+00", "%F %T -0000", "%F %T,000",
      "%Y/%-m/%-d %-H:%M:%S", "%d.%m.%Y %T", "%-d.%-m.%Y, %T", "%F %-I:%M:%S %p", "%F %I:%M:%S%P",
      "%b %-d %Y %T", "%B %-d, %Y %T", "%-d %^B %Y %T", "%d-%b-%Y %T", "%a, %d %b %Y %T GMT",
      "%a %b %e %T %Y", "%a %b %e %T UTC %Y", "%d/%b/%Y:%T +0000", "%A, %B %d, %Y %r",
      "%Y%m%dT%H%M%SZ", "%Y%m%d-%H%M%S", "%Y%m%d_%H%M%S", "[%d/%b/%Y:%T +0000]", "%Y.%m.%d %T",
      "%F-%T", "%G-W%V-%u %T", "%GW%V%uT%H%M%S", "%Y-%jT%T", "%Y:%m:%d %T", "%F-%H.%M.%S",
      "%F_%H-%M-%S", "%B %-d, %Y at %-I:%M:%S %p", "%F %T +0000 UTC m=+0.01");
  if (!is_supported_by_strftime(format)) return;
  Database db;
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::time_t time = random.between(-30'000'000'000, 250'000'000'000);
    std::tm fields{};
    std::array<char, 64> text{};
    std::strftime(text.data(), text.size(), format, gmtime_r(&time, &fields));
    CAPTURE(text.data());
    REQUIRE(db.query_value("SELECT epoch(?)", {text.data()}).integer() == time);
  }
}

TEST_CASE("offsets, fractions and short forms are read") {
  Database db;
  const auto get_epoch = [&db](const char* text) {
    return db.query_text("SELECT epoch(?)", {text});
  };
  CHECK(get_epoch("1970-01-01 02:00+02") == "0");
  CHECK(get_epoch("1970-01-01 02:30:00 +02:30") == "0");
  CHECK(get_epoch("1970-01-01 00:00 GMT-0130") == "5400");
  CHECK(get_epoch("1970-01-01Z") == "0");
  CHECK(get_epoch("1970-02") == "2678400");
  CHECK(get_epoch("1970-01-01 12 a.m.") == "0");
  CHECK(get_epoch("1970-01-01 12:00\xE2\x80\xAFPM") == "43200");
  CHECK(get_epoch("Jan. 2, 1970") == "86400");
  CHECK(get_epoch("1970-01-01T00:00:00.1234569Z") == "0.123456");
  CHECK(get_epoch("0000-01-01") == "-62167219200");
  CHECK(get_epoch(" 12.5 ") == "12.5");
  CHECK(get_epoch("n/a") == "NULL");
}

TEST_CASE("timestamps from logs, programs and spreadsheets are read") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"2025-06-10 08:15:30.25 +0000 UTC", "2025-06-10 08:15:30.250"},
      {"2025-06-10 10:15:30 +0200 CEST m=+0.014", "2025-06-10 08:15:30"},
      {"2025-06-10 05:15:30 -0300 -03", "2025-06-10 08:15:30"},
      {"2025-06-10T10:15:30+02:00[Europe/Paris]", "2025-06-10 08:15:30"},
      {"Tue Jun 10 2025 10:15:30 GMT+0200 (Central European Summer Time)", "2025-06-10 08:15:30"},
      {"2025-06-10 12:00:00 UTC-3", "2025-06-10 15:00:00"},
      {"2025-06-10 12:00 GMT+5:30", "2025-06-10 06:30:00"},
      {"2025-06-10T12:00\u221203:00", "2025-06-10 15:00:00"},
      {"2025-06-10T14:00+14:00", "2025-06-10 00:00:00"},
      {"2025-06-10-14:05:09", "2025-06-10 14:05:09"},
      {"2025-06-10-14:05", "2025-06-10 14:05:00"},
      {"2025-W24", "2025-06-09 00:00:00"},
      {"2025-W01", "2024-12-30 00:00:00"},
      {"2020-W53-7", "2021-01-03 00:00:00"},
      {"2025-Q2", "2025-04-01 00:00:00"},
      {"Q4 2025", "2025-10-01 00:00:00"},
      {"Jun 2025", "2025-06-01 00:00:00"},
      {"June 10th, 2025", "2025-06-10 00:00:00"},
      {"10th of June 2025", "2025-06-10 00:00:00"},
      {"Jun 10, 2025 @ 08:15:30.123", "2025-06-10 08:15:30.123"},
      {"10.06.2025 - 08:15", "2025-06-10 08:15:00"},
      {"2025. 06. 10. 8:15", "2025-06-10 08:15:00"},
      {"2025_06_10", "2025-06-10 00:00:00"},
      {"2025年6月10日 8:15", "2025-06-10 08:15:00"},
      {"2025-06Z", "2025-06-01 00:00:00"},
      {"2025-06-10 8:15PMZ", "2025-06-10 20:15:00"},
      {"2025-06-10 -05:00", "2025-06-10 05:00:00"},
      {"2025-12-31 24:00", "2026-01-01 00:00:00"},
      {"2016-12-31T23:59:60.5Z", "2016-12-31 23:59:59.999999"},
  }));
  CAPTURE(text);
  CHECK(Database().query_text("SELECT local_time(?, 'UTC')", {text}) == expected);
}

TEST_CASE("text that is no time is an error that names the cause") {
  Database db;
  const auto get_error = [&db](const Cell& time) {
    return db.query_error_message("SELECT epoch(?)", {time});
  };
  for (const char* text : {"2023-02-29", "2024-13-01", "2024-01-01 24:00:01", "2024-01-01 10:60",
                           "2025-W53", "2025-W24-8", "2025-Q5", "2025-366"}) {
    CHECK_THAT(get_error(text), contains_substring(text) && contains_substring("does not exist"));
  }
  for (const char* text :
       {"02:05:09", "soon", "2024-01-01 10", "2024-01-01 13:00 PM", "2024-01-01 10:00:00.",
        "2024-01/01", "2024/01-05", "2024-01-01x", "Foo 1 2024", "12024-01-01", "2024-01-0a",
        "2024-01-01 8:00-9:00", "2024-01-01 10:00 XYZ"}) {
    CHECK_THAT(get_error(text), contains_substring("cannot read") && contains_substring(text));
  }
  for (const char* text :
       {"30.03.2024 22:00-23:00", "2024-01-01 10:00+24", "2024-01-01T10:00:00+14:01"}) {
    CHECK_THAT(get_error(text), contains_substring(text) && contains_substring("beyond 14 hours"));
  }
  CHECK(db.query_text("SELECT local_time(substr('30.03.2024 22:00-23:00', 1, 16), 'UTC')") ==
        "2024-03-30 22:00:00");
  CHECK_THAT(get_error("Jun 10 08:15:30"), contains_substring("x || ' 2025'"));
  CHECK(db.query_text("SELECT epoch('Jun 10 08:15:30' || ' 2025')") == "1749543330");
  CHECK_THAT(get_error("now"), contains_substring("datetime('now')"));
  CHECK_THAT(get_error(Blob{"2024"}), contains_substring("a blob of 4 bytes is not a time"));
  CHECK_THAT(get_error(std::string(1000, 'x')), contains_substring("xxx...'"));
}

TEST_CASE("epoch and local_time name a missing argument") {
  Database db;
  CHECK_THAT(db.query_error_message("SELECT epoch()"), contains_substring("call epoch(time)"));
  CHECK_THAT(db.query_error_message("SELECT local_time(1)"),
             contains_substring("call local_time(time, zone)"));
  CHECK_THAT(db.query_error_message("SELECT local_time(1, '')"),
             contains_substring("the zone of time 1 is missing"));
  CHECK_THAT(db.query_error_message("SELECT local_time(1, 2)"),
             contains_substring("unknown time zone '2'"));
  CHECK(db.query_text("SELECT local_time(NULL, NULL)") == "NULL");
}

}  // namespace
}  // namespace hopper::test
