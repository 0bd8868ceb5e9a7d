// first(x, time), last(x, time) and locf(x) in plain SQL.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

TEST_CASE("first and last select by time in any frame, and then by input order") {
  Database db;
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    db.run("DROP TABLE IF EXISTS t; CREATE TABLE t(x, ts)");
    for (int i = 0; i < 60; ++i) {
      db.insert("t", {{random.one_of<Cell>({i, i + 0.5, std::format("text {}", i), "", Cell()}),
                       random.chance(0.1) ? Cell() : random.between(-5, 5)}});
    }
    const std::int64_t preceding_count = random.between(0, 30);
    CAPTURE(round, preceding_count);
    const Rows actual = db.run(R"(SELECT first(x, ts) OVER w, last(x, ts) OVER w FROM t
                                  WINDOW w AS (ORDER BY rowid ROWS ? PRECEDING))",
                               {preceding_count});
    const std::string candidates =
        "SELECT x FROM t WHERE x != '' AND ts NOT NULL AND rowid BETWEEN o.rowid - ?1 AND o.rowid";
    REQUIRE(actual == db.run(std::format("SELECT ({0} ORDER BY ts, rowid), "
                                         "({0} ORDER BY ts DESC, rowid DESC) FROM t AS o",
                                         candidates),
                             {preceding_count}));
  }
}

TEST_CASE("first and last compare text times as instants") {
  CHECK(Database().query_text(R"(SELECT first(column1, column2), last(column1, column2) FROM (VALUES
          ('b', '2024-05-01 09:00'), ('a', '2024-05-01T10:00:00+02:00'), ('c', 'May 2 2024'),
          ('no time', '')))") == "a|c");
}

TEST_CASE("first and last are NULL without values, and reject an unreadable time") {
  Database db;
  CHECK(db.query_text("SELECT first(1, 1), last(1, 1) WHERE 0") == "NULL|NULL");
  CHECK_THAT(db.query_error_message("SELECT last(1, 'soon')"), contains_substring("'soon'"));
  CHECK_THAT(db.query_error_message("SELECT first(1)"), contains_substring("first(x, time)"));
}

TEST_CASE("locf skips empty text") {
  CHECK(Database().query_text("SELECT locf(column1) OVER (ROWS 1 PRECEDING) "
                              "FROM (VALUES (''), (1), (''), (''), (' '))") ==
        "NULL; 1; 1; NULL;  ");
}

}  // namespace
}  // namespace hopper::test
