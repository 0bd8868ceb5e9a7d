#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

constexpr const char* kInOrder = " OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING)";

TEST_CASE("throttle keeps the rows that a recount of the kept ones allows") {
  Random random(GENERATE(range(0, 40)));
  const std::int64_t halves = random.between(1, 7);
  const std::int64_t interval = random.between(1, 6);
  const std::int64_t intervals = random.between(1, 4);
  Rows times;
  Rows expected;
  std::vector<std::int64_t> kept;
  for (std::int64_t time = 0; times.size() < 200; time += random.one_of({0, 0, 0, 1, 1, 9})) {
    const auto recent = std::count_if(kept.begin(), kept.end(), [&](std::int64_t earlier) {
      return earlier / interval > time / interval - intervals;
    });
    const bool keeps = 2 * recent < halves * intervals;
    if (keeps) kept.push_back(time);
    times.push_back({time});
    expected.push_back({keeps ? 1 : 0});
  }
  Database db;
  db.run("CREATE TABLE t(ts)");
  db.insert("t", times);
  CHECK(db.run(std::string("SELECT throttle(ts, ? / 2.0, ?, ?)") + kInOrder + " FROM t",
               {halves, interval, intervals}) == expected);
}

TEST_CASE("throttle counts each partition apart, in local days, and skips missing times") {
  CHECK(Database().query_text(R"(
      WITH t(who, ts) AS (VALUES (1, NULL), (1, '2024-01-01T14:00Z'), (1, '2024-01-01T14:59Z'),
                                 (1, '2024-01-01T15:00Z'), (2, '2024-01-01T15:00Z'))
      SELECT throttle(ts, 1, '1 day', 1, 'timezone=Asia/Tokyo')
             OVER (PARTITION BY who ORDER BY ts ROWS UNBOUNDED PRECEDING) FROM t)") ==
        "NULL; 1; 0; 1; 1");
}

TEST_CASE("throttle refuses a frame that cannot give each row its own answer") {
  const std::string over =
      GENERATE("", "OVER ()", "OVER (ORDER BY ts)", "OVER (ORDER BY ts ROWS 1 PRECEDING)",
               "OVER (ORDER BY ts DESC ROWS UNBOUNDED PRECEDING)",
               "OVER (ORDER BY ts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING)",
               "OVER (ORDER BY ts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)",
               "OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW)");
  CAPTURE(over);
  CHECK_THAT(Database().query_error_message(
                 "WITH t(ts) AS (VALUES (1), (1), (2), (3)) SELECT throttle(ts, 1, 1) " + over +
                 " FROM t"),
             contains_substring("ORDER BY time ROWS UNBOUNDED PRECEDING"));
}

TEST_CASE("throttle names a wrong argument") {
  const auto error = [](const std::string& arguments) {
    return Database().query_error_message(
        "WITH t(ts) AS (VALUES (1), (2), ('2024-01-01')) SELECT throttle(" + arguments + ")" +
        kInOrder + " FROM t");
  };
  CHECK_THAT(error("ts, 1"), contains_substring("an argument is missing"));
  CHECK_THAT(error("ts, 0, 1"), contains_substring("rate 0"));
  CHECK_THAT(error("ts, NULL, 1"), contains_substring("rate NULL"));
  CHECK_THAT(error("ts, 1, 0"), contains_substring("interval 0"));
  CHECK_THAT(error("ts, 1, 1, 1.5"), contains_substring("intervals 1.5"));
  CHECK_THAT(error("ts, ts, 1"), contains_substring("changes from 1 to 2"));
  CHECK_THAT(error("ts, 1, 1"), contains_substring("earlier times are numbers"));
}

}  // namespace
}  // namespace hopper::test
