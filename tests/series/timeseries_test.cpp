// A series returns the events that went into it, and no other value is accepted as one.

#include <cmath>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

const std::string kEvents = "SELECT key, time, value FROM rolling_stats(?, '1 row')";

Cell make_random_key(Random& random) {
  switch (random.between(0, 5)) {
    case 0:
      return random.one_of<Cell>({{}, "", Blob{}, 0, -0.0, 1, 1.0, 1.5, HUGE_VAL, -HUGE_VAL, "1"});
    case 1:
      return random.one_of<Cell>({INT64_MAX, INT64_MAX - 1, 0x1p63, INT64_MIN, -0x1p63, 0x1p53,
                                  (std::int64_t{1} << 53) + 1});
    case 2:
      return random.between(-3000, 3000);
    default:
      // Long common prefixes, and bytes that sort differently as signed.
      std::string bytes("abcdefghijklmnopqrstuv", random.between(0, 22));
      for (int i = 0; i < 2; ++i) bytes += random.one_of({"", "b", "\x01", "é"});
      if (random.chance(0.1)) bytes += '\0';
      return random.chance(0.3) ? Cell(Blob{bytes}) : Cell(bytes);
  }
}

TEST_CASE("keys are grouped and sorted as by SQLite") {
  Database db;
  Random random(1);
  db.run("CREATE TABLE t(k)");
  // Enough keys for the later rows to be packed in batches.
  for (int i = 0; i < 20'000; ++i) db.insert("t", {{make_random_key(random)}});
  CHECK(db.run("SELECT key, count, first FROM tumbling_stats((SELECT timeseries(0, rowid, k) FROM "
               "t), 1)") ==
        db.run("SELECT k, count(*), 1.0 * min(rowid) FROM t GROUP BY k ORDER BY k"));
}

TEST_CASE("events come out by time, and equal times in their input order") {
  Database db;
  Random random(2);
  db.run("CREATE TABLE t(ts NUMERIC, v REAL, k)");
  const std::int64_t spread = GENERATE(std::int64_t{20}, 100'000, 1'000'000'000'000, INT64_MAX);
  const int kind = GENERATE(0, 1, 2);
  for (int i = 0; i < 2000; ++i) {
    Cell time = random.between(-spread, spread);
    if (kind == 1 && random.chance(0.5)) time = static_cast<double>(random.between(-99, 99)) / 4;
    if (kind == 2) time = time.integer() / 1'000'000 * 1'000'000;
    db.insert("t", {{time, random.chance(0.1) ? Cell() : Cell(i), random.between(1, 2)}});
  }
  CHECK(db.run(kEvents, {db.query_value("SELECT timeseries(ts, v, k) FROM t")}) ==
        db.run("SELECT k, ts, v FROM t ORDER BY k, ts, rowid"));
}

TEST_CASE("more than a million shuffled events are sorted, and so are their values") {
  Database db;
  // A multiple modulo a prime takes each of 1 to 1,100,008 once.
  const Cell series = db.query_value(R"(
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1100008)
      SELECT timeseries(x, -x) FROM (SELECT i * 7919 % 1100009 AS x FROM n))");
  CHECK(db.run("SELECT first, last, median FROM hopping_stats(?, 1e6, 1e5, 'from=0') LIMIT 2",
               {series}) ==
        Rows{{-1.0, -999'999.0, -500'000.0}, {-100'000.0, -1'099'999.0, -599'999.5}});
}

TEST_CASE("text times of several formats share a series") {
  Database db;
  const Cell series = db.query_value(R"(SELECT timeseries(column1, column2) FROM (VALUES
      ('2024-03-31T02:05:09.25+02:00', '1'), ('2024-03-31', ' 2.5 '), ('NA', 3), (NULL, 4),
      ('0001-01-01 00:00:00.000001', 'n/a'), ('9999-12-31 23:59:59', 6)))");
  CHECK(db.query_text(kEvents, {series}) ==
        "NULL|0001-01-01 00:00:00.000001|NULL; NULL|2024-03-31 00:00:00|2.5; "
        "NULL|2024-03-31 00:05:09.250|1.0; NULL|9999-12-31 23:59:59|6.0");
}

TEST_CASE("bad events are rejected by name") {
  Database db;
  const std::string pack = "SELECT timeseries(column1, column2) FROM (VALUES (?, ?), (?, ?))";
  CHECK_THAT(
      db.query_error_message(pack, {1, 1, "2024-01-01", 1}),
      contains_substring("timeseries: time '2024-01-01' is text, but earlier times are numbers"));
  CHECK_THAT(db.query_error_message(pack, {"2024-01-01", 1, 7, 1}),
             contains_substring("7 is a number, but earlier"));
  CHECK_THAT(db.query_error_message(pack, {1, 1, 2, "1,5"}),
             contains_substring("'1,5'") && contains_substring("to_number"));
  CHECK_THAT(db.query_error_message(pack, {1, 1, "soon", 1}), contains_substring("'soon'"));
}

TEST_CASE("a regular event takes nine bytes, so 80 million fit a blob") {
  Database db;
  const std::string time =
      GENERATE("1700000000 + x", "1700000000000000000 + x * 250000000", "1700000000 + x / 10.0",
               "datetime(1700000000 + x * 60, 'unixepoch')");
  CHECK(db.query_value(
              "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 10000) "
              "SELECT length(timeseries(" +
              time + ", random() / 7.0)) FROM n")
            .integer() < 90'100);
}

TEST_CASE("a series past the blob limit is rejected before its input ends") {
  Database db;
  sqlite3_limit(db.handle(), SQLITE_LIMIT_LENGTH, 5000);
  const std::string arguments = GENERATE("x, x", "NULL, NULL, x");
  CHECK_THAT(db.query_error_message(
                 "WITH RECURSIVE endless(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM endless) "
                 "SELECT timeseries(" +
                 arguments + ") FROM endless"),
             contains_substring("limit of 5000 bytes") && contains_substring("GROUP BY"));
}

TEST_CASE("the blob limit is met to the byte") {
  Database db;
  const std::string pack = R"(WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n
                              WHERE x < 999) SELECT length(timeseries(x, x)) FROM n)";
  const auto length = static_cast<int>(db.query_value(pack).integer());
  sqlite3_limit(db.handle(), SQLITE_LIMIT_LENGTH, length);
  CHECK(db.query_value(pack) == length);
  sqlite3_limit(db.handle(), SQLITE_LIMIT_LENGTH, length - 1);
  CHECK_THAT(db.query_error_message(pack), contains_substring("too big"));
}

TEST_CASE("only a series of this release is accepted") {
  Database db;
  CHECK(db.run(kEvents, {{}}).empty());
  for (const Cell& other : Row{5, "hopper", Blob{}, Blob{"not a series"}}) {
    CHECK_THAT(db.query_error_message(kEvents, {other}),
               contains_substring("is not a series; pass (SELECT timeseries("));
  }
  Blob series = db.query_value("SELECT timeseries(1, 2)").blob();
  series.bytes[6] = 9;
  CHECK_THAT(db.query_error_message(kEvents, {series}), contains_substring("format version 9"));
}

TEST_CASE("a corrupt series is reported as such, or is another valid series") {
  Database db;
  const std::string times = GENERATE("(1, 'a'), (2.5, 'a'), (3, 'a'), (9000000, 7), (4, 0.5)",
                                     "('2024-01-01', 'a'), ('2024-01-01 10:00Z', 'a')");
  const std::string intact =
      db.query_value("SELECT timeseries(column1, 1.5, column2) FROM (VALUES " + times + ")")
          .blob()
          .bytes;
  const std::size_t event_count = db.run(kEvents, {Blob{intact}}).size();
  // A changed time may be well-formed but out of range.
  const auto is_rejected = Catch::Matchers::Matches(
      "rolling_stats: .*(is corrupt|is not a series|format version|is out of range).*");
  std::size_t rejected_count = 0;
  for (std::size_t index = 0; index < intact.size(); ++index) {
    CHECK_THAT(db.query_error_message(kEvents, {Blob{intact.substr(0, index)}}), is_rejected);
    for (const int byte : {0x00, 0x01, 0x02, 0x7F, 0x80, 0xE7, 0xEF, 0xF1, 0xFF}) {
      Blob corrupt{intact};
      corrupt.bytes[index] = static_cast<char>(byte);
      try {
        const Rows rows = db.run(kEvents, {corrupt});
        CHECK(rows.size() == event_count);
      } catch (const SqlError& error) {
        CHECK_THAT(error.what(), is_rejected);
        ++rejected_count;
      }
    }
  }
  CHECK(rejected_count > intact.size());
  CHECK_THAT(db.query_error_message(kEvents, {Blob{intact + "x"}}), is_rejected);
}

}  // namespace
}  // namespace hopper::test
