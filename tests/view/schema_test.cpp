// Views under ALTER, DROP, .dump, trusted_schema and attached or read-only databases.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

constexpr const char* kSource =
    "CREATE TABLE t(ts, k TEXT, x); INSERT INTO t VALUES (1, 'a', 2), (2, 'a', 3);";

std::string format_view(const char* options) {
  return std::format(
      "CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 10, group_by(k), sum(x * 2) AS s{});",
      options);
}

TEST_CASE("a view follows ALTER TABLE, from a connection without hopper too") {
  const TemporaryDirectory directory;
  Database db(directory.path("db"));
  db.run(kSource + format_view(GENERATE("", ", columnstore=on")) + "SELECT * FROM v");
  Database plain(directory.path("db"), SQLITE_OPEN_READWRITE, Database::Hopper::kNotLoaded);
  Database* writer = GENERATE(false, true) ? &plain : &db;
  for (const char* change :
       {"ALTER TABLE t ADD COLUMN y", "ALTER TABLE t RENAME COLUMN x TO value",
        "ALTER TABLE t RENAME COLUMN k TO x", "ALTER TABLE t RENAME TO renamed"}) {
    writer->run(change);
    CHECK(db.query_text("SELECT * FROM v") == "a|0|10|10.0");
  }
  db.run("ALTER TABLE v RENAME TO w; INSERT INTO renamed VALUES (3, 'a', 1, 0)");
  CHECK(db.query_text("SELECT * FROM w") == "a|0|10|12.0");
  CHECK(db.query_text("DROP TABLE w; SELECT name FROM sqlite_master") == "renamed");
}

TEST_CASE("a rolling view has the columns that its source has now") {
  Database db;
  db.run(std::format("{}CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 10, group_by(k), sum(x))",
                     kSource));
  db.run("ALTER TABLE t RENAME COLUMN k TO host");
  CHECK(db.query_text("SELECT * FROM v WHERE host = 'a' AND ts = 2") == "2|a|3|5.0");
  db.run("DROP TABLE t; CREATE TABLE t(ts, host TEXT, x, y); INSERT INTO t VALUES (1, 'b', 2, 7)");
  CHECK_THAT(db.query_error_message("SELECT * FROM v"),
             contains_substring("drop the view and create it again"));
  db.run(
      "DROP TABLE v; CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 10, group_by(host), sum(x))");
  CHECK(db.query_text("SELECT * FROM v") == "1|b|2|7|2.0");
}

TEST_CASE("a view without its source says what to do, and can be dropped") {
  const TemporaryDirectory directory;
  Database(directory.path("db"))
      .run(kSource + format_view(GENERATE("", ", columnstore=on")) + "DROP TABLE t");
  Database db(directory.path("db"));
  CHECK_THAT(
      db.query_error_message("SELECT * FROM v"),
      contains_substring("cannot read its source 't'") && contains_substring("restore the source"));
  db.run("BEGIN; DROP TABLE v");
  CHECK(db.run("SELECT name FROM sqlite_master").empty());
  db.run(std::format("ROLLBACK; {}", kSource));
  CHECK(Database(directory.path("db")).query_text("SELECT * FROM v") == "a|0|10|10.0");
}

TEST_CASE("a view survives .dump, which renumbers rowids") {
  const TemporaryDirectory directory;
  Database(directory.path("old.db"))
      .run(std::format("{}INSERT INTO t VALUES (3, 'a', 10); DELETE FROM t WHERE x = 2; {}",
                       kSource, format_view(GENERATE("", ", columnstore=on"))));
  const std::string dump = run_shell(directory, ".open old.db\n.dump\n");
  REQUIRE(run_shell(directory, ".open new.db\n" + dump).empty());
  Database db(directory.path("new.db"));
  CHECK(db.query_text("INSERT INTO t VALUES (4, 'a', 100); SELECT * FROM v") == "a|0|10|226.0");
}

TEST_CASE("a view's expressions reach nothing that an ordinary view's cannot") {
  const TemporaryDirectory directory;
  int call_count = 0;
  const auto open = [&](int flags) {
    Database db(directory.path("db"));
    sqlite3_create_function(
        db.handle(), "unsafe", 1, SQLITE_UTF8 | flags, &call_count,
        [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
          ++*static_cast<int*>(sqlite3_user_data(context));
          sqlite3_result_value(context, values[0]);
        },
        nullptr, nullptr);
    return db;
  };
  open(0).run(
      std::format("{}{}CREATE VIRTUAL TABLE u USING tumbling_view(t, ts, 10, sum(unsafe(x)) AS s);"
                  "CREATE VIEW over_v AS SELECT s FROM v",
                  kSource, format_view(", columnstore=on")));
  const bool is_direct_only = GENERATE(false, true);
  Database db = open(is_direct_only ? SQLITE_DIRECTONLY : 0);
  if (!is_direct_only) db.run("PRAGMA trusted_schema = OFF");
  CHECK_THAT(db.query_error_message("SELECT * FROM u"),
             contains_substring("unsafe use of unsafe()"));
  CHECK(call_count == 0);
  CHECK(db.query_value("UPDATE t SET x = 1; SELECT * FROM over_v") == 4.0);
}

TEST_CASE(
    "a view in temp reads a read-only database, and a database may be attached under any name") {
  const TemporaryDirectory directory;
  Database(directory.path("db")).run(kSource + format_view(", columnstore=on"));
  Database reader(directory.path("db"), SQLITE_OPEN_READONLY);
  reader.run("CREATE VIRTUAL TABLE temp.w USING session_view(t, ts, 5, sum(x))");
  CHECK(reader.query_text("SELECT * FROM w; SELECT s FROM v") == "1|7|5.0; 10.0");
  Database other;
  other.run("CREATE TABLE t(ts, k, x); ATTACH ? AS archive", {directory.path("db")});
  CHECK(other.query_value("SELECT s FROM archive.v") == 10.0);
}

TEST_CASE("a view that reads itself is an error") {
  Database db;
  db.run(R"(CREATE VIEW source AS SELECT 1 AS ts;
            CREATE VIRTUAL TABLE v USING tumbling_view(source, ts, 10, count(*));
            DROP VIEW source;
            CREATE VIEW source AS SELECT window_start AS ts FROM v)");
  CHECK_THAT(db.query_error_message("SELECT * FROM v"), contains_substring("reads itself"));
  // A statement that refers to the view would keep the connection from closing.
  CHECK(sqlite3_next_stmt(db.handle(), nullptr) == nullptr);
}

}  // namespace
}  // namespace hopper::test
