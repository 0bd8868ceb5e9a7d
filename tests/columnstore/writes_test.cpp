// A columnstore view equals the live one after any write.

#include <format>
#include <string>

#include "columnstore/twin_views.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"
#include "support/random.h"
#include "support/sql_results.h"

namespace hopper::test {
namespace {

constexpr const char* kCountedView =
    "hopping_view(t, ts, 50, 25, group_by(k), count(*), sum(counted(x)) AS s, last(x)";

/// Scripts with the parameters {0}, which is a number that may be a rowid or a tag, and {1}, a
/// value.
constexpr std::array kWrites{
    "INSERT OR IGNORE INTO t(tag, ts, k, x) VALUES ({0} + 1000, {0}, 'a', {1})",
    "INSERT OR IGNORE INTO t(rowid, tag, ts, k, x) VALUES ({0}, -{0}, {0}, 'b', {1})",
    "REPLACE INTO t(rowid, tag, ts, k, x) VALUES (abs(random()) % 400, NULL, {0}, 'b', {1})",
    "REPLACE INTO t(tag, ts, k, x) VALUES ({0}, {0}, 'a', {1})",
    "REPLACE INTO t(tag, code, ts, k, x) VALUES (NULL, {0}, {0}, 'a', {1})",
    "UPDATE OR REPLACE t SET tag = {0} WHERE rowid = (SELECT max(rowid) FROM t)",
    "UPDATE OR REPLACE t SET rowid = {0} WHERE rowid = (SELECT max(rowid) FROM t)",
    "INSERT INTO t(tag, ts, k, x) VALUES ({0}, 1, 'a', 1) ON CONFLICT (tag) DO UPDATE SET x = {1}",
    "UPDATE OR ABORT t SET x = {1}, ts = ts + 30 WHERE rowid % 97 = {0} % 97",
    "DELETE FROM t WHERE rowid BETWEEN {0} AND {0} + 5",
    "DELETE FROM t WHERE rowid > 300 + {0}",
    "INSERT INTO hosts VALUES ('c'); UPDATE t SET k = 'c' WHERE tag = {0}; DELETE FROM hosts WHERE "
    "name = 'c'",
    "UPDATE hosts SET name = 'c' WHERE name = 'a'; UPDATE hosts SET name = 'a' WHERE name = 'c'",
    "BEGIN; DELETE FROM t; ROLLBACK",
    "BEGIN; UPDATE t SET x = {1} WHERE tag = {0}; SAVEPOINT s; DELETE FROM t; ROLLBACK TO s; "
    "COMMIT",
    "VACUUM",
    "CREATE TABLE other(x); DROP TABLE other",
    "ALTER TABLE t RENAME COLUMN x TO y; UPDATE t SET y = {1} WHERE tag = {0}; ALTER TABLE t "
    "RENAME COLUMN y TO x",
    "CREATE UNIQUE INDEX IF NOT EXISTS by_code ON t(code + 0) WHERE code > 0",
    "CREATE UNIQUE INDEX brief ON t(tag * 1); REPLACE INTO t(tag, ts, k) VALUES ('{0}', 1, 'a'); "
    "DROP INDEX brief",
    "CREATE TEMP TRIGGER skip AFTER INSERT ON t BEGIN SELECT RAISE(IGNORE); END;"
    "REPLACE INTO t(rowid, ts, k, x) VALUES ({0}, 1, 'a', {1}); DROP TRIGGER skip",
    "CREATE TRIGGER skip AFTER UPDATE ON t BEGIN SELECT RAISE(IGNORE); END;"
    "UPDATE t SET x = {1} WHERE tag = {0}; DROP TRIGGER skip",
};

std::string format_source_table(bool has_integer_key) {
  return std::format(
      "CREATE TABLE t({}tag UNIQUE, code, ts, k REFERENCES hosts ON DELETE CASCADE ON UPDATE "
      "CASCADE, x);",
      has_integer_key ? "id INTEGER PRIMARY KEY, " : "");
}

/// Drops the source and creates it with other values. As migration tools do, it may restore the
/// triggers.
void recreate_source(Database& writer, bool has_integer_key, bool restores_triggers) {
  const Rows triggers =
      writer.run("SELECT sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid");
  writer.run(
      std::format("CREATE TEMP TABLE saved AS SELECT rowid AS r, * FROM t; DROP TABLE t; {}"
                  "INSERT INTO t(rowid, tag, code, ts, k, x) SELECT r, tag, code, ts, k, x + 1 "
                  "FROM saved; DROP TABLE saved",
                  format_source_table(has_integer_key)));
  for (const Row& trigger : restores_triggers ? triggers : Rows()) writer.run(trigger[0].text());
}

void copy_database(const Database& from, const Database& to) {
  sqlite3_backup* backup = sqlite3_backup_init(to.handle(), "main", from.handle(), "main");
  sqlite3_backup_step(backup, -1);
  REQUIRE(sqlite3_backup_finish(backup) == SQLITE_OK);
}

TEST_CASE("every kind of write by a connection without hopper shows at once") {
  Random random(GENERATE(range(1, 9)));
  const TemporaryDirectory directory;
  Database db(directory.path("db"));
  CallCounter counter(db);
  Database writer(directory.path("db"), SQLITE_OPEN_READWRITE, Database::Hopper::kNotLoaded);
  // ALTER TABLE checks every view's functions.
  const CallCounter writer_function(writer);
  const Database backup = Database::bare();
  sqlite3_db_config(writer.handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  db.run("PRAGMA synchronous = OFF");
  const bool has_integer_key = random.chance(0.5);
  writer.run(
      "PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; CREATE TABLE hosts(name PRIMARY KEY);"
      "INSERT INTO hosts VALUES ('a'), ('b');" +
      format_source_table(has_integer_key));
  create_twin_views(db, kCountedView);
  // Each batch is small enough to become a row group of its own.
  for (const auto& [first, count] : {std::pair{1, 130}, {131, 45}, {176, 15}, {191, 5}}) {
    writer.run(
        std::format("{0}INSERT INTO t(rowid, tag, code, ts, k, x) SELECT 2 * (i + {1}), i + {1}, i "
                    "+ {1}, i + {1}, "
                    "char(97 + i % 2), i / 4.0 FROM n",
                    with_integers(count), first));
    refresh_copy(db);
  }
  REQUIRE(db.query_value("SELECT count(*) FROM fast_row_groups") == 4);
  copy_database(writer, backup);

  for (int round = 0; round < 60; ++round) {
    const std::int64_t number = random.between(1, 200);
    const std::int64_t value = random.between(1, 1'000'000);
    std::string write = std::vformat(random.one_of(kWrites), std::make_format_args(number, value));
    if (round % 20 == 19) {
      write = "recreate or restore";
      random.chance(0.3) ? copy_database(backup, writer)
                         : recreate_source(writer, has_integer_key, random.chance(0.7));
    } else if (const std::string error = writer.query_error_message(write); error != "no error") {
      REQUIRE_THAT(error, contains_substring("UNIQUE constraint failed: index"));
    }
    CAPTURE(round, write);
    REQUIRE(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
    if (random.chance(0.3)) continue;
    refresh_copy(db);
    REQUIRE(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
    REQUIRE(counter.count_calls(db, "SELECT * FROM fast") == 0);
    REQUIRE(db.query_value("SELECT count(*) FROM t") == count_covered_rows(db));
  }
}

TEST_CASE("REPLACE is noticed where a constraint's value is known only after the triggers") {
  Database db;
  db.run(std::format(
      "CREATE TABLE t(ts, x, {}); INSERT INTO t(ts, x) VALUES (1, 1)",
      GENERATE(as<std::string>{}, "tag NOT NULL DEFAULT 7 UNIQUE", "tag AS (ts * 2) UNIQUE")));
  create_twin_views(db, "tumbling_view(t, ts, 10, sum(x)");
  const bool is_generated = db.query_value("SELECT tag FROM t") == 2;
  db.run(is_generated ? "REPLACE INTO t VALUES (1, 2)" : "REPLACE INTO t VALUES (2, 2, NULL)");
  CHECK(db.query_value("SELECT x_sum FROM fast") == 2.0);
}

TEST_CASE("a refresh and a query read only the rows that are not in the copy") {
  Database db;
  CallCounter counter(db);
  db.run(std::format("CREATE TABLE t AS {}SELECT i AS ts, i % 3 AS k, i AS x FROM n",
                     with_integers(140'000)));
  create_twin_views(db, kCountedView);
  const std::string refresh = "INSERT INTO fast(hopper_command) VALUES ('refresh')";
  db.run(
      "CREATE INDEX t_k ON t(k); CREATE TABLE other(x); DROP TABLE other; ALTER TABLE t ADD COLUMN "
      "y");
  db.run("INSERT INTO t(ts, k, x) SELECT ts + 140000, k, x FROM t WHERE rowid <= 100");
  CHECK(counter.count_calls(db, "SELECT sum(s) FROM fast") == 100);
  CHECK(counter.count_calls(db, refresh) == 100);
  CHECK(counter.count_calls(db, refresh) == 0);
  db.run("UPDATE t SET x = 0 WHERE rowid = 139000");
  CHECK(counter.count_calls(db, refresh) == 140'000 - 131'072);

  for (int i = 0; i < 300; ++i) db.run("INSERT INTO t(ts, k, x) VALUES (1, 1, 1);" + refresh);
  CHECK(db.query_value("SELECT count(*) FROM fast_row_groups").integer() < 12);
  CHECK(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
  CHECK(counter.count_calls(db, "INSERT INTO fast(hopper_command) VALUES ('rebuild')") == 140'400);
}

TEST_CASE("a row that cannot be read fails the same queries as in a live view, and no refresh") {
  Database db;
  db.run("CREATE TABLE t(ts, k, x, doc); INSERT INTO t VALUES (1, 'a', 1, 1), (2, 'b', 2, 2)");
  create_twin_views(db, "tumbling_view(t, ts, 10, group_by(k), sum(x), sum(abs(doc)) AS a");
  db.run(GENERATE("UPDATE t SET x = 'timeout' WHERE k = 'b'",
                  "UPDATE t SET doc = -9223372036854775808 WHERE k = 'b'",
                  "UPDATE t SET ts = '2024-05-01' WHERE k = 'b'"));
  refresh_copy(db);
  CHECK(count_covered_rows(db) == 0);
  CHECK(db.query_error_message("SELECT * FROM fast") != "no error");
  CHECK(db.run("SELECT * FROM fast WHERE k = 'a'") == db.run("SELECT * FROM live WHERE k = 'a'"));
  db.run("DELETE FROM t WHERE k = 'b'");
  refresh_copy(db);
  CHECK(count_covered_rows(db) == 1);
}

TEST_CASE("a columnstore needs a rowid table and expressions of the row alone") {
  Database db;
  db.run(
      "CREATE TABLE t(ts, x); CREATE TABLE w(ts PRIMARY KEY, x) WITHOUT ROWID; CREATE TABLE "
      "taken_manifest(x)");
  const auto [name, arguments, message] = GENERATE(table<const char*, const char*, const char*>({
      {"v", "w, ts, 10, sum(x)", "ordinary table with rowids"},
      {"temp.v", "t, ts, 10, sum(x)", "create the view in its schema 'main'"},
      {"taken", "t, ts, 10, sum(x)", "'taken_manifest', which is taken"},
      {"v", "t, ts, 10, sum(x + (SELECT count(*) FROM w)) AS s", "has a subquery"},
      {"v", "t, ts, 10, group_by(current_date AS d), sum(x)", "not deterministic"},
      {"v", "t, ts, 10, where(ts < julianday()), sum(x)", "reads the machine's clock"},
      {"v", "t, datetime(ts, 'LocalTime'), 10, sum(x)", "reads the machine's clock or time zone"},
  }));
  CHECK_THAT(
      db.query_error_message(std::format(
          "CREATE VIRTUAL TABLE {} USING tumbling_view({}, columnstore=on)", name, arguments)),
      contains_substring(message));
  CHECK(db.query_value("SELECT count(*) FROM sqlite_master") == 3);
}

}  // namespace
}  // namespace hopper::test
