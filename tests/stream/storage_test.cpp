// A stream's tables: their names, their format, and corruption to them.

#include <filesystem>
#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"
#include "support/random.h"

namespace hopper::test {
namespace {

constexpr const char* kCreate = "CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum);";

// formats/1.db was created by formats/1.sql. It is never regenerated: every release must open it.
TEST_CASE("a database of format 1 opens whole") {
  const TemporaryDirectory directory;
  std::filesystem::copy(source_path("tests/stream/formats/1.db"), directory.path("1.db"));
  Database db(directory.path("1.db"));
  CHECK(db.query_text("SELECT time, value, quote(key) FROM numbers") ==
        "3|1.0|'a'; 6|2.0|'a'; 7.25|NULL|-7; 9|8.0|2.5; 8|16.0|X'00FF'; 11|32.0|NULL");
  CHECK(db.query_text("SELECT * FROM numbers_rejects") == "-9|64|a|late");
  CHECK_THAT(db.query_error_message("INSERT INTO days(time) VALUES ('2024-03-30')"),
             contains_substring("late"));

  db.run(
      "INSERT INTO numbers(heartbeat) VALUES (17); INSERT INTO days(heartbeat) VALUES "
      "('2024-04-02')");
  CHECK(db.query_text("SELECT window_end, quote(key), count, sum FROM numbers_windows") ==
        "0|'gone'|1|0.5; 5|'a'|1|1.0; 5|'gone'|1|0.5; "
        "10|-7|1|NULL; 10|2.5|1|8.0; 10|'a'|2|3.0; 10|'gone'|0|NULL; 10|X'00FF'|1|16.0; "
        "15|NULL|1|32.0; 15|-7|1|NULL; 15|2.5|1|8.0; 15|'a'|1|2.0; 15|X'00FF'|1|16.0");
  CHECK(db.query_text("SELECT window_start, count, median FROM days_windows") ==
        "2024-03-30|1|1.0; 2024-03-31|2|3.0; 2024-04-01|0|NULL");
  CHECK(db.query_text("SELECT count, value FROM days_windows, report LIMIT 1") == "1|1.0");
}

TEST_CASE("a stream of format 1 becomes format 2 when it first needs a newer state row") {
  const TemporaryDirectory directory;
  std::filesystem::copy(source_path("tests/stream/formats/1.db"), directory.path("1.db"));
  Database db(directory.path("1.db"));
  const std::string format = "SELECT value FROM numbers_state WHERE name = 'format';";
  db.run("CREATE VIRTUAL TABLE temp.numbers_open USING open_windows(numbers)");
  CHECK(db.query_text(format + "SELECT sum(sum) FROM numbers_open WHERE window_end = 10") ==
        "1; 27.0");
  db.run("BEGIN; INSERT INTO numbers(hopper_command) VALUES ('lateness=0'); ROLLBACK");
  CHECK(db.query_text(format) == "1");
  db.run("INSERT INTO numbers(hopper_command) VALUES ('lateness=0')");
  db.run("INSERT INTO numbers(heartbeat) VALUES (11)");
  CHECK(db.query_text(format + "SELECT sum(sum) FROM numbers_windows WHERE window_end = 10") ==
        "2; 27.0");
}

TEST_CASE("a stream that was created with the unit MS still opens") {
  const TemporaryDirectory directory;
  Database(directory.path("stream.db")).run(R"(
      CREATE VIRTUAL TABLE s USING tumbling_stream(500 ms, lateness=250 ms, stats=count);
      PRAGMA writable_schema = ON;
      UPDATE sqlite_master SET sql = replace(sql, 'ms,', 'MS,') WHERE name = 's')");
  Database db(directory.path("stream.db"));
  CHECK(db.query_text("INSERT INTO s(time) VALUES (0.6), (0.1), (0.75); SELECT * FROM s_windows") ==
        "NULL|0|0.5|1");
}

TEST_CASE("the changelog's conversion gives an older NAME_windows numeric bounds") {
  const TemporaryDirectory directory;
  std::filesystem::copy(source_path("tests/stream/formats/1.db"), directory.path("1.db"));
  Database db(directory.path("1.db"));
  db.run(R"(BEGIN;
      CREATE TABLE converted(key, window_start NUMERIC, window_end NUMERIC, count INTEGER, sum REAL);
      INSERT INTO converted(rowid, key, window_start, window_end, count, sum)
      SELECT rowid, * FROM numbers_windows;
      DROP TABLE numbers_windows;
      PRAGMA legacy_alter_table = ON;
      ALTER TABLE converted RENAME TO numbers_windows;
      PRAGMA legacy_alter_table = OFF;
      COMMIT;
      INSERT INTO numbers(heartbeat) VALUES (12);
      DELETE FROM numbers_windows WHERE window_end < strftime('%s', '1970-01-01 00:00:05'))");
  CHECK(db.query_text("SELECT window_end, min(rowid), count(*) FROM numbers_windows GROUP BY 1") ==
        "5|2|2; 10|4|5");
}

// formats/2.db was created by formats/2.sql, which also keeps the events in the table `log`.
TEST_CASE("a database of format 2 opens whole") {
  const TemporaryDirectory directory;
  std::filesystem::copy(source_path("tests/stream/formats/2.db"), directory.path("2.db"));
  Database db(directory.path("2.db"));
  const std::string stream = GENERATE("partials", "events", "sessions", "rollup");
  CAPTURE(stream);
  const std::string columns = stream == "rollup" ? "sketches" : "*";
  const std::string order = " ORDER BY window_end, 1";
  const Rows expected = db.run(std::format("SELECT {} FROM {}_view{}", columns, stream, order));
  REQUIRE_FALSE(expected.empty());
  db.run(std::format("INSERT INTO {}(heartbeat) VALUES (100000)", stream));
  CHECK(db.run(std::format("SELECT {} FROM {}_windows WHERE count > 0{}", columns, stream,
                           order)) == expected);
}

TEST_CASE("no change to a stored chunk crashes a stream") {
  const TemporaryDirectory directory;
  std::filesystem::copy(source_path("tests/stream/formats/2.db"), directory.path("2.db"));
  Database db(directory.path("2.db"));
  const std::string stream = GENERATE("partials", "events", "sessions");
  const Row chunk =
      db.run(std::format("SELECT id, events FROM {}_buffer ORDER BY id", stream)).front();
  Random random(1);
  int error_count = 0;
  for (int round = 0; round < 60; ++round) {
    Blob bytes = chunk[1].blob();
    bytes.bytes[random.between(0, std::ssize(bytes.bytes) - 1)] =
        static_cast<char>(random.between(0, 255));
    db.run(std::format("BEGIN; UPDATE {}_buffer SET events = ?2 WHERE id = ?1", stream),
           {chunk[0], bytes});
    const std::string error =
        db.query_error_message(std::format("INSERT INTO {}(heartbeat) VALUES (100000)", stream));
    db.run("ROLLBACK");
    if (error == "no error") continue;
    CHECK_THAT(error, contains_substring("tables are corrupt"));
    ++error_count;
  }
  CHECK(error_count > 5);
}

TEST_CASE("PRAGMA integrity_check finds a corrupt buffer") {
  if (sqlite3_libversion_number() < 3'044'000) return;  // It added xIntegrity.
  const std::string corruption = GENERATE("UPDATE s_buffer SET events = substr(events, 1, 5)",
                                          "DELETE FROM s_buffer", "DELETE FROM s_state");
  Database db;
  db.run(std::string(kCreate) + "BEGIN; INSERT INTO s(time) VALUES (1)");
  CHECK(db.query_text("PRAGMA integrity_check; COMMIT") == "ok");
  CHECK_THAT(db.query_text(corruption + "; PRAGMA integrity_check"),
             contains_substring("the stream 's'") && contains_substring("corrupt"));
}

TEST_CASE("a newer format is refused, and left as it is") {
  Database db;
  db.run(std::string(kCreate) + "UPDATE s_state SET value = 3 WHERE name = 'format'");
  for (const std::string sql : {"SELECT * FROM s", "INSERT INTO s(time) VALUES (1)"}) {
    CHECK_THAT(db.query_error_message(sql),
               contains_substring("format 3") && contains_substring("upgrade hopper"));
  }
  CHECK(db.query_text("SELECT count(*) FROM s_buffer") == "0");
}

TEST_CASE("a corrupt stream reports that, and can be dropped") {
  const std::string corruption = GENERATE(
      "DELETE FROM s_state WHERE name = 'format'", "DELETE FROM s_state WHERE name = 'buffered'",
      "UPDATE s_state SET value = -1 WHERE name IN ('buffered', 'created')",
      "UPDATE s_state SET value = 'odd' WHERE name = 'times'",
      "UPDATE s_state SET value = NULL WHERE name = 'times'",
      "UPDATE s_state SET value = 5 WHERE name = 'closed_through'",
      "UPDATE s_state SET value = x'ffffffffffffffffffffffffffffff7f' WHERE name = "
      "'closed_through'",
      "UPDATE s_buffer SET events = substr(events, 1, 5)", "UPDATE s_buffer SET events = 7",
      "INSERT INTO s_state VALUES ('buffered', 1)", "DROP TABLE s_state");
  CAPTURE(corruption);
  const TemporaryDirectory directory;
  Database(directory.path("stream.db"))
      .run(std::string(kCreate) + "INSERT INTO s(time) VALUES (1);" + corruption);
  Database db(directory.path("stream.db"));
  CHECK_THAT(db.query_error_message("INSERT INTO s(heartbeat) VALUES (10)"),
             contains_substring("create it again"));
  db.run("DROP TABLE s");
  CHECK(db.query_text("SELECT name FROM sqlite_master ORDER BY 1") == "s_rejects; s_windows");
}

TEST_CASE("defensive mode guards a stream's own tables") {
  Database db;
  sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  db.run(std::string(kCreate) + "INSERT INTO s(time) VALUES (1), (10); DELETE FROM s_windows");
  CHECK_THAT(db.query_error_message("DELETE FROM s_state"),
             contains_substring("may not be modified"));
  CHECK_THAT(db.query_error_message("DELETE FROM s_buffer"),
             contains_substring("may not be modified"));
}

TEST_CASE("a stream takes over no table of the user's") {
  const std::string existing = GENERATE("TABLE s_state(name, value)", "TABLE s_buffer(x)",
                                        "VIEW s_windows AS SELECT 1", "TABLE s_rejects(x)");
  Database db;
  db.run("CREATE " + existing);
  CHECK_THAT(db.query_error_message(kCreate), contains_substring("rename"));
  CHECK(db.query_text("SELECT count(*) FROM sqlite_master") == "1");
}

TEST_CASE("a stream may have any name, in any schema") {
  const std::string schema = GENERATE("main", "temp", R"("a ""b")");
  Database db;
  const std::string name = schema + R"(."x""; DROP TABLE t; --)";
  db.run(R"(ATTACH ':memory:' AS "a ""b"; CREATE VIRTUAL TABLE )" + name +
         "\" USING tumbling_stream(10); INSERT INTO " + name + "\"(time) VALUES (1), (10)");
  CHECK(db.query_text("SELECT count FROM " + name + "_windows\"") == "1");
}

TEST_CASE("the buffer does not grow with the events that have passed") {
  Database db;
  db.run("CREATE VIRTUAL TABLE s USING hopping_stream(20, 10)");
  for (int time = 0; time < 1000; ++time) db.run("INSERT INTO s(time) VALUES (?)", {time});
  CHECK(db.query_value("SELECT count(*) FROM s_buffer").integer() <= 30);
}

TEST_CASE("the buffer stays bounded while a window is open and while a key is idle") {
  const std::string definition =
      GENERATE("tumbling_stream(1000000, group_by(key), count(*), stddev(v), distinct_sketch(key))",
               "tumbling_stream(10, group_by(key), median(v), watermark_scope=key)",
               "session_stream(1, group_by(key), max(v), watermark_scope=key)");
  CAPTURE(definition);
  Database db;
  db.run("CREATE VIRTUAL TABLE s USING " + definition + R"(;
      CREATE VIRTUAL TABLE s_open USING open_windows(s);
      INSERT INTO s(time, key, v) VALUES (0, 'idle', 1);
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
      INSERT INTO s(time, key, v) SELECT i / 8 * 2, i % 2, i / 7.0 FROM n)");
  CHECK(db.query_value("SELECT sum(length(events)) FROM s_buffer").integer() < 40'000);
  CHECK(db.query_text("SELECT window_start FROM s_open WHERE key = 'idle'") == "0");
}

}  // namespace
}  // namespace hopper::test
