// line_chart's lines, legend, text and errors. tests/hosts checks the layout in a browser.

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <string>

#include "chart/svg.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

void create_events(Database& db, int row_count, const std::string& columns) {
  db.run(std::format(R"(CREATE TABLE t AS
                        WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s LIMIT {})
                        SELECT {} FROM s)",
                     row_count, columns));
}

/// The relative luminance of `#rrggbb`, as WCAG defines it.
double compute_luminance(const std::string& color) {
  const auto linearize = [&](std::size_t index) {
    const double channel = std::stoi(color.substr(index, 2), nullptr, 16) / 255.0;
    return channel <= 0.04045 ? channel / 12.92 : std::pow((channel + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linearize(1) + 0.7152 * linearize(3) + 0.0722 * linearize(5);
}

/// The lower of the contrast ratios with white and with near-black.
double compute_min_contrast(const std::string& color) {
  const double luminance = compute_luminance(color) + 0.05;
  return std::min(1.05 / luminance, luminance / (compute_luminance("#121212") + 0.05));
}

TEST_CASE("line_chart places points in proportion to their times and values") {
  const auto runs = parse_runs(draw_chart("(4, 0), (0, 10), ('1', '5'), (NULL, 99)"));
  REQUIRE(runs.size() == 1);
  REQUIRE(runs[0].size() == 3);
  const std::vector<Pixel>& line = runs[0];
  CHECK(std::abs((line[1].x - line[0].x) / (line[2].x - line[0].x) - 0.25) < 0.001);
  CHECK(std::abs((line[1].y - line[0].y) / (line[2].y - line[0].y) - 0.5) < 0.001);
  CHECK(line[0].x < line[2].x);
  CHECK(line[0].y < line[2].y);
}

TEST_CASE("a NULL value breaks the line, and a lone point is a dot") {
  const auto runs =
      parse_runs(draw_chart("(0, 1), (1, 2), (2, NULL), (3, 5), (4, ''), (5, 1), (6, 1), (7, 3)"));
  REQUIRE(runs.size() == 3);
  CHECK(runs[0].size() == 2);
  CHECK(runs[1].size() == 3);
  CHECK(runs[2].size() == 1);
  CHECK(parse_runs(draw_chart("(1, 1), (1, 1)")).at(0).size() == 1);
}

TEST_CASE("a chart without values says so") {
  CHECK(get_labels(Database().query_text("SELECT line_chart(1, 1) WHERE 0"), "middle") ==
        "No data");
  CHECK_THAT(draw_chart("(1, NULL), (NULL, 1)", "NULL, 'title=Sales'"),
             contains_substring(">No data<") && contains_substring(">Sales<"));
}

TEST_CASE("a chart does not depend on the order of rows") {
  Database db;
  create_events(db, GENERATE(50, 20'000),
                "i / 7 AS ts, nullif(i * i % 13, 3) AS v, i % 3 * (CASE i % 2 WHEN 0 THEN 1.0 "
                "ELSE 1 END) AS key");
  const std::string query =
      "SELECT line_chart(ts, v, key) FROM (SELECT * FROM t ORDER BY {} LIMIT -1)";
  const auto draw_in_order = [&](const char* order) {
    return db.query_text(std::vformat(query, std::make_format_args(order)));
  };
  const std::string expected = draw_in_order("rowid");
  CHECK(draw_in_order("rowid DESC") == expected);
  CHECK(draw_in_order("rowid * 7919 % 1009") == expected);
  CHECK(get_labels(expected, "start") == "0|1|2");
}

TEST_CASE("downsampling keeps each spike and each gap") {
  Database db;
  create_events(db, 100'001,
                R"(i AS ts, CASE WHEN i % 10000 = 4321 THEN 100 WHEN i = 77777 THEN -100
                                              WHEN i BETWEEN 50000 AND 51000 THEN NULL
                                              ELSE i % 3 END AS v)");
  const auto runs = parse_runs(db.query_text("SELECT line_chart(ts, v) FROM t"));
  REQUIRE(runs.size() == 2);
  std::vector<Pixel> pixels = runs[0];
  pixels.append_range(runs[1]);
  const double zero_y = pixels.front().y;
  CHECK(std::ranges::count_if(pixels, [&](Pixel pixel) { return pixel.y < zero_y - 150; }) == 10);
  CHECK(std::ranges::count_if(pixels, [&](Pixel pixel) { return pixel.y > zero_y + 150; }) == 1);
  CHECK(pixels.size() < 7000);
}

TEST_CASE("the largest chart is under 300 KB") {
  Database db;
  // At 15,000 rows nothing is downsampled, and every other point can be a dot.
  create_events(
      db, GENERATE(15'000, 60'000),
      "i AS ts, i * 7919 % 10007 AS v, replace(hex(zeroblob(200)), 0, '\"') || (i % 12) AS key");
  const std::string value = GENERATE("v", "CASE WHEN ts / 12 % 2 THEN v END");
  CHECK(db.query_text("SELECT line_chart(ts, " + value + R"(, key, 'width=4000', 'height=4000',
                              'unit=s', 'title=' || replace(hex(zeroblob(900)), 0, '"')) FROM t)")
            .size() < 300'000);
}

TEST_CASE("12 lines have distinct colors that are legible on light and dark pages") {
  Database db;
  create_events(db, 12, "i");
  const std::string svg = db.query_text("SELECT line_chart(i, i, i) FROM t");
  std::set<std::string> colors;
  for (const std::string& swatch : find_elements(svg, "<rect")) {
    const std::string color = *colors.insert(get_attribute(swatch, "fill")).first;
    CAPTURE(color);
    CHECK(compute_min_contrast(color) >= 3);
    CHECK(find_elements(svg, "<path", color).size() == 1);
  }
  CHECK(colors.size() == 12);
  CHECK(compute_min_contrast(get_attribute(svg, "fill")) >= 4);
}

TEST_CASE("the legend lists keys of any type in their order") {
  CHECK(get_labels(draw_chart("(1, 1, 'a'), (1, 1, x'00ff'), (1, 1, NULL), (1, 1, 2.5), (1, 1, '')",
                              "column3"),
                   "start") == "NULL|2.5|''|a|x'00ff'");
  CHECK(get_labels(draw_chart("(1, 1)", "NULL"), "start").empty());
}

TEST_CASE("titles and keys stay text") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"'</text><script>&\"'", "&lt;/text&gt;&lt;script&gt;&amp;&quot;"},
      {"'a' || char(0, 10, 27, 127, 133, 65535) || 'b'", "a␀␊␛\uFFFD\uFFFD\uFFFDb"},
      {"CAST(x'61c080eda080f4908080e282' AS TEXT)",
       "a\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD"},
      {"'Zürich 東京 🚕 {}'", "Zürich 東京 🚕 {}"},
  }));
  const std::string svg = draw_chart("(1, 1)", text + ", 'title=' || " + text);
  CHECK(get_labels(svg, "start") == expected);
  CHECK(find_elements(svg, "<title>").at(0) == "<title>" + expected + "</title>");
}

TEST_CASE("a long key keeps its start and its end") {
  CHECK_THAT(
      get_labels(draw_chart("(1, 1)", "'eu-' || replace(hex(zeroblob(99)), 0, 'ü') || '-7'"),
                 "start"),
      contains_substring("eu-üü") && contains_substring("ü…ü") && contains_substring("üü-7"));
}

TEST_CASE("line_chart errors name the cause, and their remedies work") {
  const auto [call, message, remedy] = GENERATE(table<std::string, std::string, std::string>({
      {"i, i, i", "the key 12 exceeds the limit of 12 keys", "i, i, i % 12"},
      {"i", "use line_chart(time, value [, key [, options…]])", "i, i"},
      {"i, 'abc'", "'abc'", "i, '12'"},
      {"i, i, 'title=x'", "write line_chart(time, value, NULL, 'title=x')",
       "i, i, NULL, 'title=x'"},
      {"i, i, NULL, 'color=red'", "unknown option 'color'", "i, i, NULL"},
      {"i, i, NULL, 'title=' || i", "an option changes from 'title=0' to 'title=1'",
       "i, i, NULL, 'title=0'"},
      {"i, i, NULL, 'width=50'",
       "width='50' is out of range; use a whole number of pixels from 200",
       "i, i, NULL, 'width=200'"},
      {"i, i, i % 12, 'width=200', 'height=120'", "use height=136 or more",
       "i, i, i % 12, 'width=200', 'height=136'"},
      {"i, i, NULL, 'y_min=low'", "y_min='low' is not a finite number", "i, i, NULL, 'y_min=2.5'"},
      {"i, i, NULL, 'y_min=2', 'y_max=2'", "y_min='2' is not less than y_max='2'",
       "i, i, NULL, 'y_min=2', 'y_max=3'"},
      {"i, i, NULL, 'from=5', 'to=1'", "from='5' is not less than to='1'",
       "i, i, NULL, 'from=5', 'to=9'"},
      {"'2024-10-27 02:30', i, NULL, 'input_timezone=Europe/Berlin', 'ambiguous=error'",
       "ambiguous=", "'2024-10-27 02:30', i, NULL, 'input_timezone=Europe/Berlin'"},
      {"1714521600000 + i, i, NULL, 'timezone=UTC'", "unit=ms",
       "1714521600000 + i, i, NULL, 'timezone=UTC', 'unit=ms'"},
      {"CASE i WHEN 3 THEN '2024-01-01' ELSE i END, i", "2024-01-01",
       "epoch(CASE i WHEN 3 THEN '2024-01-01' ELSE i END), i"},
  }));
  Database db;
  create_events(db, 13, "i");
  CHECK_THAT(db.query_error_message("SELECT line_chart(" + call + ") FROM t"),
             contains_substring("line_chart: ") && contains_substring(message));
  CHECK_FALSE(parse_runs(db.query_text("SELECT line_chart(" + remedy + ") FROM t")).empty());
}

}  // namespace
}  // namespace hopper::test
