// What a window_partition table may read, and what happens when that changes.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

constexpr const char* kTable = "CREATE TABLE t(k, x); INSERT INTO t VALUES (1, 1), (1, 2);";
constexpr const char* kReport =
    "CREATE VIRTUAL TABLE report USING window_partition(t, k, 'x,sum');";
constexpr const char* kRead = "SELECT x, value FROM report";
constexpr const char* kRows = "1|3.0; 2|3.0";

/// A connection to a file in which `change` has followed the creation of the report.
struct ChangedDatabase {
  explicit ChangedDatabase(const std::string& change) {
    db.run(std::string(kTable) + kReport + kRead + ";" + change);
    if (GENERATE(false, true)) db = Database(directory.path("report.db"));
  }
  TemporaryDirectory directory;
  Database db{directory.path("report.db")};
};

TEST_CASE("a report follows its source through changes that leave its fields") {
  ChangedDatabase changed(
      GENERATE("ALTER TABLE t ADD COLUMN y", "CREATE INDEX i ON t(k, x DESC)",
               "ALTER TABLE t RENAME TO u; CREATE VIEW t AS SELECT * FROM u",
               "DROP TABLE t; CREATE TABLE t(k, x); INSERT INTO t VALUES (5, 1), (5, 2)"));
  CHECK(changed.db.query_text(kRead) == kRows);
}

TEST_CASE("a report never reads a new source by the columns of the old") {
  Database db;
  db.run(std::string(kTable) + kReport + "DROP TABLE t; CREATE TABLE t(x, y, k)");
  CHECK_THAT(db.query_error_message(kRead), contains_substring("its columns have changed") &&
                                                contains_substring("create it again"));
}

TEST_CASE("a report whose source is gone says so, and can be dropped") {
  const auto [change, message] = GENERATE(table<std::string, std::string>(
      {{"DROP TABLE t", "no such table or view: 't'"},
       {"ALTER TABLE t RENAME TO u", "no such table or view: 't'"},
       {"ALTER TABLE t RENAME x TO y", "no column 'x'"},
       {"DROP TABLE t; CREATE VIEW t AS SELECT k, x FROM report", "circular"},
       {"DROP TABLE t; CREATE VIRTUAL TABLE t USING tumbling_stream(1)", "wrap it in a view"}}));
  CAPTURE(change);
  ChangedDatabase changed(change);
  CHECK_THAT(changed.db.query_error_message(kRead), contains_substring(message));
  CHECK(changed.db.query_error_message("DROP TABLE report") == "no error");
}

TEST_CASE("a report leaves no statement that keeps its connection from closing") {
  const bool is_circular = GENERATE(false, true);
  sqlite3* db = nullptr;
  REQUIRE(sqlite3_open(":memory:", &db) == SQLITE_OK);
  sqlite3_enable_load_extension(db, 1);
  REQUIRE(sqlite3_load_extension(db, HOPPER_MODULE, nullptr, nullptr) == SQLITE_OK);
  const std::string sql = std::format(
      R"({} CREATE TEMP VIEW v AS SELECT k, x FROM t;
         CREATE VIRTUAL TABLE temp.report USING window_partition(v, k, 'x,sum'); {};
         DROP VIEW v; CREATE TEMP VIEW v AS SELECT k, x FROM {}; {})",
      kTable, kRead, is_circular ? "report" : "t", kRead);
  CHECK(sqlite3_exec(db, sql.c_str(), nullptr, nullptr, nullptr) ==
        (is_circular ? SQLITE_ERROR : SQLITE_OK));
  CHECK(sqlite3_close(db) == SQLITE_OK);
}

TEST_CASE("a source that leads back to the report is rejected") {
  Database db;
  db.run("CREATE VIEW t AS SELECT k, x FROM report");
  CHECK_THAT(db.query_error_message(kReport), contains_substring("circular"));
}

TEST_CASE("a long chain of reports is rejected before the stack overflows") {
  Database db;
  db.run("CREATE VIEW v0 AS SELECT 1 AS x");
  for (int i = 1; i <= 40; ++i) {
    const std::string n = std::to_string(i);
    db.run("CREATE VIRTUAL TABLE r" + n + " USING window_partition(v" + std::to_string(i - 1) +
           ", '', 'x,sum'); CREATE VIEW v" + n + " AS SELECT x FROM r" + n);
  }
  CHECK(db.query_text("SELECT * FROM v5") == "1");
  CHECK(db.query_error_message("SELECT * FROM v40") ==
        "window_partition: more than 32 of hopper's tables use each other; shorten the chain");
}

TEST_CASE("rows keep the source's own order, whichever index finds them") {
  const std::string table =
      GENERATE("t(k, x, y, PRIMARY KEY (y DESC)) WITHOUT ROWID",
               "t(k, x, y, PRIMARY KEY (k, y DESC)) WITHOUT ROWID", "t(k, x, rowid)", "t(k, x, y)");
  Database db;
  db.run("CREATE TABLE " + table + "; INSERT INTO t VALUES (1, 1, 9), (1, 2, 8);" +
         "CREATE INDEX i ON t(k, x DESC);" + kReport);
  CHECK(db.query_text(kRead) == kRows);
  CHECK(db.query_text(std::string(kRead) + " WHERE k = 1") == kRows);
}

TEST_CASE("a report reads its own schema, and a TEMP one reads any") {
  Database db;
  db.run(R"(ATTACH ':memory:' AS other; CREATE TABLE other.t AS SELECT 1 AS k, 7 AS x;
            CREATE TABLE other.u AS SELECT 1 AS k, 8 AS x;)" +
         std::string(kTable));
  const auto create_and_read = [&db](const std::string& name, const std::string& source) {
    return db.query_text("CREATE VIRTUAL TABLE " + name + " USING window_partition(" + source +
                         ", k, 'x,sum'); SELECT DISTINCT value FROM " + name);
  };
  CHECK(create_and_read("other.a", "t") == "7.0");
  CHECK(create_and_read("temp.b", "t") == "3.0");
  CHECK(create_and_read("temp.c", "other.t") == "7.0");
  CHECK(create_and_read("temp.d", "u") == "8.0");
  CHECK_THROWS_WITH(create_and_read("main.e", "other.t"),
                    contains_substring("make this table TEMP"));
  CHECK_THROWS_WITH(create_and_read("main.e", "u"), contains_substring("no such table"));
}

TEST_CASE("names stay names") {
  Database db;
  db.run(R"(CREATE TABLE "a.b"" ; --"("order", "x:y, z", " padded ", "it's");
            INSERT INTO "a.b"" ; --" VALUES (1, 2, 3, 4);
            CREATE VIRTUAL TABLE report USING window_partition("a.b"" ; --", 'order:it''s',
                                                               '"x:y, z":padded,sum'))");
  CHECK(db.query_text(R"(SELECT value, "x:y, z_sum", padded_sum FROM report)") ==
        "2.0,3.0|2.0|3.0");
  for (const std::string arguments :
       {"(SELECT 1 AS x), '', 'x,sum'", "'sqlite_master WHERE 1', '', 'x,sum'",
        R"("a.b"" ; --", 'random()', 'order,sum')", R"("a.b"" ; --", '', 'order + 1,sum')"}) {
    CHECK_THAT(
        db.query_error_message("CREATE VIRTUAL TABLE r USING window_partition(" + arguments + ")"),
        contains_substring("no such table") || contains_substring("no column"));
  }
}

TEST_CASE("a report reaches nothing that an ordinary view could not") {
  Database db;
  const auto secret = [](sqlite3_context* context, int, sqlite3_value**) {
    sqlite3_result_int(context, 42);
  };
  sqlite3_create_function(db.handle(), "secret", 0, SQLITE_UTF8, nullptr, secret, nullptr, nullptr);
  db.run(std::string("CREATE VIEW t AS SELECT 1 AS k, secret() AS x;") + kReport);
  CHECK(db.query_text(kRead) == "42|42.0");
  db.run("PRAGMA trusted_schema = OFF");
  CHECK_THAT(db.query_error_message(kRead), contains_substring("unsafe use of secret()"));
  CHECK_THAT(
      db.query_error_message(
          "CREATE VIRTUAL TABLE r USING window_partition(pragma_database_list, '', 'seq,sum')"),
      contains_substring("no such table or view"));
}

}  // namespace
}  // namespace hopper::test
