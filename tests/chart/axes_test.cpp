// The ticks and labels of line_chart's axes.

#include <string>

#include "chart/svg.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

TEST_CASE("the time axis has round ticks, and names the day and year where they change") {
  const auto [first, last, options, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"'2024-05-01 10:00:00'", "'2024-05-01 10:01:00'", "",
           "10:00:00|May 1, 2024|10:00:15|10:00:30|10:00:45|10:01:00"},
          {"'2024-12-31 21:10'", "'2025-01-01 02:00'", "",
           "22:00|Dec 31, 2024|23:00|00:00|Jan 1, 2025|01:00|02:00"},
          {"'2024-05-01'", "'2024-05-03'", "", "May 1|2024|May 2|May 3"},
          {"'2024-05-01'", "'2024-05-31'", "", "May 6|2024|May 13|May 20|May 27"},
          {"'2014-10-15'", "'2015-02-10'", "", "Nov|2014|Dec|Jan|2015|Feb"},
          {"'2015-01-01'", "'2025-01-01'", "", "2016|2018|2020|2022|2024"},
          {"'0000-01-01'", "'9999-12-31'", "", "0|2000|4000|6000|8000"},
          {"'1969-12-31 22:00'", "'1970-01-01 02:00'", "",
           "22:00|Dec 31, 1969|23:00|00:00|Jan 1, 1970|01:00|02:00"},
          {"'2024-10-26 23:00Z'", "'2024-10-27 03:00Z'", ", 'timezone=Europe/Berlin'",
           "01:00|Oct 27, 2024 CEST|02:00|02:00|CET|03:00|04:00"},
          {"'2024-03-30 23:00Z'", "'2024-03-31 03:00Z'", ", 'timezone=Europe/Berlin'",
           "00:00|Mar 31, 2024 CET|01:00|03:00|CEST|04:00|05:00"},
          {"'2024-05-01 00:00Z'", "'2024-05-01 04:00Z'", ", 'timezone=Asia/Kolkata'",
           "06:00|May 1, 2024 IST|07:00|08:00|09:00"},
          {"1714521600", "1714536000", "", "00:00|May 1, 2024 UTC|01:00|02:00|03:00|04:00"},
          {"1714521600000", "1714521600600", ", 'unit=ms'",
           "00:00:00.000|May 1, 2024 UTC|00:00:00.200|00:00:00.400|00:00:00.600"},
          {"0", "50", "", "0|10|20|30|40|50"},
          {"2019", "2024", "", "2019|2020|2021|2022|2023|2024"},
          {"-0.5", "0.5", "", "-0.4|-0.2|0|0.2|0.4"},
      }));
  const std::string svg =
      draw_chart("(" + first + ", 0), (" + last + ", 1)", "NULL, 'width=440'" + options);
  CHECK(get_labels(svg, "middle") == expected);
}

TEST_CASE("the value axis has round ticks at any magnitude") {
  const auto [low, high, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"3", "37", "0|10|20|30|40"},
      {"-0.1", "0.3", "-0.1|0|0.1|0.2|0.3"},
      {"0", "39000", "0|10,000|20,000|30,000|40,000"},
      {"1e-9", "2.9e-9", "1.0e-9|1.5e-9|2.0e-9|2.5e-9|3.0e-9"},
      {"1e12", "2.9e12", "1.0T|1.5T|2.0T|2.5T|3.0T"},
      {"1e12", "1e12 + 3",
       "1,000,000,000,000|1,000,000,000,001|1,000,000,000,002|1,000,000,000,003"},
      {"-1.7e308", "1.7e308", "-2e308|-1e308|0|1e308|2e308"},
      {"5", "5", "4.0|4.5|5.0|5.5|6.0"},
      {"0", "0", "-1.0|-0.5|0|0.5|1.0"},
  }));
  const std::string svg = draw_chart("(0, " + low + "), (1, " + high + ")", "NULL, 'height=200'");
  CHECK(get_labels(svg, "end") == expected);
}

TEST_CASE("y_min, y_max, from and to fix the axes") {
  const std::string rows = "(0, 500), (10, 3), (20, 7), (90, -500)";
  const std::string svg = draw_chart(rows, "NULL, 'from=10', 'to=50', 'width=400', 'height=200'");
  CHECK(get_labels(svg, "middle") == "10|20|30|40|50");
  CHECK(get_labels(svg, "end") == "3|4|5|6|7");
  CHECK(get_labels(draw_chart(rows, "NULL, 'y_min=0', 'y_max=4', 'height=200'"), "end") ==
        "0|1|2|3|4");
  CHECK(get_labels(draw_chart(rows, "NULL, 'from=100'"), "middle") == "No data");
}

TEST_CASE("a short axis between fixed limits has at least two ticks") {
  CHECK(get_labels(draw_chart("(0, 70)", "NULL, 'y_min=52', 'y_max=98', 'height=120'"), "end") ==
        "60|80");
}

TEST_CASE("line_chart takes bounds relative to now") {
  const std::string svg = draw_chart(
      "(datetime('now', '-1 day'), 1), (datetime('now', '-1 hour'), 2)", "NULL, 'from=now-6h'");
  CHECK(parse_runs(svg).at(0).size() == 1);
}

TEST_CASE("extreme times, values and limits give finite coordinates and labels") {
  const std::string times = GENERATE("0, 0", "0, 0.000001", "-9e18, 9e18", "9e18, 9e18 + 2048",
                                     "'9999-12-31 23:59:59.999998', '9999-12-31 23:59:59.999999'",
                                     "'0000-01-01', '0000-01-01'");
  const std::string values = GENERATE("5e-324, 1e-323", "1, 1.0000000000000002", "-9e999, 1",
                                      "1.7976931348623157e308, 1.7976931348623157e308");
  const std::string options = GENERATE("", ", 'y_min=1'", ", 'y_max=-1e300'", ", 'width=200'",
                                       ", 'y_min=1', 'y_max=1.0000000000000002'");
  CAPTURE(times, values, options);
  const std::string svg =
      Database().query_text("WITH r(t1, t2, v1, v2) AS (VALUES (" + times + ", " + values +
                            ")) SELECT line_chart(t1, v1, NULL" + options +
                            ") FROM (SELECT t1, v1 FROM r UNION ALL SELECT t2, v2 FROM r)");
  CHECK_THAT(svg, !contains_substring("nan") && !contains_substring("inf"));
  CHECK(svg.size() < 5000);
  CHECK_FALSE(get_labels(svg, "end").empty());
  CHECK_FALSE(get_labels(svg, "middle").empty());
  CHECK_FALSE(parse_runs(svg).empty());
}

}  // namespace
}  // namespace hopper::test
