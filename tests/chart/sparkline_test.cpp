#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

std::string draw_sparkline(const std::string& events, const std::string& arguments = "") {
  return Database().query_text("SELECT sparkline(timeseries(column1, column2)" +
                               (arguments.empty() ? "" : ", " + arguments) + ") FROM (VALUES " +
                               events + ")");
}

TEST_CASE("sparkline scales the averages of equal slices of time") {
  CHECK(draw_sparkline("(7, 7), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (0, 0)") ==
        "▁▂▃▄▅▆▇█");
  CHECK(draw_sparkline("(0, 0), (1, 14), (5, 0), (9, 3)", "3") == "█▁▄");
  CHECK(draw_sparkline("('2024-01-01', 1), ('2024-01-02', 3), ('2024-02-01', 9)") == "▁ █");
  CHECK(draw_sparkline("(0, 1), (1, NULL), (2, 2)") == "▁ █");
}

TEST_CASE("sparkline draws flat, extreme and infinite values") {
  CHECK(draw_sparkline("(0, 5), (1, 5)") == "▁▁");
  CHECK(draw_sparkline("(0, -1.7e308), (1, 0), (2, 1.7e308)") == "▁▅█");
  CHECK(draw_sparkline("(0, 9e999), (1, 1), (2, 2), (3, -9e999)") == "█▁█▁");
  CHECK(draw_sparkline("(NULL, 1)").empty());
  CHECK(Database().query_text("SELECT sparkline(NULL)") == "NULL");
}

TEST_CASE("from and to select a sparkline's times") {
  const std::string events = "(-1, 99), (0, 1), (25, 2), (40, 99)";
  CHECK(draw_sparkline(events, "4, 'from=0', 'to=40'") == "▁ █ ");
  CHECK(draw_sparkline(events, "4, 'from=20'") == "▁█");
  CHECK(draw_sparkline(events, "4, 'to=0'") == "▁");
  CHECK(draw_sparkline(events, "3, 'from=100', 'to=200'") == "   ");
  CHECK(draw_sparkline("(NULL, 1)", "3, 'from=2024-01-01', 'to=2024-02-01'") == "   ");
  CHECK(draw_sparkline("(1714514400000, 1)", R"(2, 'from=2024-05-01', 'to=2024-05-03', 'unit=ms',
                                                'timezone=Europe/Berlin')") == "▁ ");
}

TEST_CASE("y_min and y_max fix a sparkline's scale") {
  const std::string events = "(0, -5), (1, 1), (2, 4), (3, 9)";
  CHECK(draw_sparkline(events, "4, 'y_min=0', 'y_max=7'") == "▁▂▅█");
  CHECK(draw_sparkline(events, "4, 'y_min=2'") == "▁▁▃█");
  CHECK(draw_sparkline(events, "4, 'y_min=9'") == "▁▁▁▁");
  CHECK(draw_sparkline(events, "4, 'y_max=-5'") == "████");
}

TEST_CASE("sparkline errors name the argument") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "use sparkline(series [, width [, options…]])"},
      {"5", "5 is not a series"},
      {"timeseries(0, 1), 1001", "width 1001"},
      {"timeseries(0, 1), 4, 'from=now-1h'", "from='now-1h' is not a fixed time"},
      {"timeseries(0, 1), 4, 'to=NOW'", "to='NOW' is not a fixed time"},
      {"timeseries(0, 1), 4, 'title=x'", "unknown option 'title'"},
  }));
  CHECK_THAT(Database().query_error_message("SELECT sparkline(" + arguments + ")"),
             contains_substring(message));
}

}  // namespace
}  // namespace hopper::test
