// hopping() and its kin in joins.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

Database create_event_table() {
  Database db;
  db.run(R"(CREATE TABLE e(time, size, hop, origin, zone);
            INSERT INTO e VALUES (5, 4, 2, 0, 'Asia/Tokyo'), (NULL, 4, 2, 0, 'UTC'),
                                 (7, 6, 6, 2, 'America/Denver'))");
  return db;
}

TEST_CASE("arguments capture no column of the user's, and may change from row to row") {
  CHECK(create_event_table().query_text(
            "SELECT time, window_start FROM e, hopping(time, size, hop, 'origin=' || origin)") ==
        "5|2; 5|4; 7|2");
}

TEST_CASE("a zone may come from a column") {
  CHECK(create_event_table().query_text(
            "SELECT window_start FROM e, tumbling(time, '1 day', 'timezone=' || e.zone)") ==
        "-32400; -61200");
}

TEST_CASE("more distinct arguments than are remembered still give the right windows") {
  CHECK(Database().query_text(
            R"(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
                           SELECT sum(window_end = i) FROM n, tumbling(0, i))") == "5000");
}

TEST_CASE("the window tables take LEFT JOIN and OR") {
  Database db = create_event_table();
  CHECK(db.query_text("SELECT window_start FROM e LEFT JOIN tumbling(time, 5)") == "5; NULL; 5");
  CHECK(db.query_text(
            "SELECT count(*) FROM e, hopping(time, 4, 2) WHERE window_start = 2 OR window_end "
            "= 10") == "2");
  CHECK(db.query_text(R"(SELECT "hopper argument 1", "hopper argument 2" FROM tumbling('7', 5))") ==
        "7|5");
}

TEST_CASE("a missing argument is an error, also when it comes from a table joined later") {
  Database db = create_event_table();
  CHECK_THAT(db.query_error_message("SELECT * FROM hopping(1, 4)"),
             contains_substring("call hopping(time, size, hop)"));
  for (const std::string call :
       {"hopping(e.time, 4, 2)", "hopping(1, 4, 2, 'origin=' || e.origin)"}) {
    CHECK_THAT(
        db.query_error_message("SELECT * FROM " + call + " CROSS JOIN e"),
        contains_substring("an argument is missing") || contains_substring("no query solution"));
  }
}

}  // namespace
}  // namespace hopper::test
