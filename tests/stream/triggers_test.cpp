// Triggers into and out of streams.

#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

Database create_stream_with_trigger(const std::string& trigger) {
  Database db;
  db.run(R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum, rejects=keep);
            CREATE TABLE seen(x);
            INSERT INTO s(time, value, key) VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 4, 'c');
            CREATE TRIGGER watch )" +
         trigger);
  return db;
}

TEST_CASE("a trigger that fails undoes the statement, and no window is written twice") {
  const std::string action = GENERATE("ABORT", "FAIL");
  const std::string begin = GENERATE("", "BEGIN");
  const std::string events = GENERATE("(10, 8)", "(9, 16), (10, 8)");
  CAPTURE(action, begin, events);
  Database db = create_stream_with_trigger(
      "AFTER INSERT ON s_windows WHEN new.key = 'b' BEGIN SELECT RAISE(" + action +
      ", 'not b'); END;" + begin);
  CHECK_THAT(db.query_error_message("INSERT INTO s(time, value) VALUES " + events),
             contains_substring("not b"));
  CHECK(db.query_text("SELECT count(*) FROM s_windows; SELECT time FROM s") == "0; 1; 2; 3");
  db.run("DROP TRIGGER watch; INSERT INTO s(heartbeat) VALUES (10)");
  CHECK(db.query_text("SELECT key, sum FROM s_windows") == "a|1.0; b|2.0; c|4.0");
}

TEST_CASE("RAISE(ROLLBACK) ends the transaction, and the stream goes on from before it") {
  Database db = create_stream_with_trigger(
      "AFTER INSERT ON s_windows BEGIN SELECT RAISE(ROLLBACK, 'rolled back by the trigger'); END");
  db.run("BEGIN; INSERT INTO s(time, value, key) VALUES (4, 8, 'a')");
  CHECK(db.query_error_message("INSERT INTO s(heartbeat) VALUES (10)") ==
        "tumbling_stream: rolled back by the trigger");
  CHECK(sqlite3_get_autocommit(db.handle()) == 1);
  db.run("DROP TRIGGER watch; INSERT INTO s(heartbeat) VALUES (10)");
  CHECK(db.query_text("SELECT key, sum FROM s_windows") == "a|1.0; b|2.0; c|4.0");
}

TEST_CASE("a constraint or trigger added between two closes undoes the second one") {
  const std::string obstacle = GENERATE(
      "CREATE UNIQUE INDEX obstacle ON s_windows(sum)",
      "CREATE TRIGGER obstacle AFTER INSERT ON s_windows BEGIN SELECT RAISE(FAIL, 'UNIQUE'); END",
      "CREATE TEMP TRIGGER obstacle AFTER INSERT ON s_windows BEGIN SELECT RAISE(FAIL, 'UNIQUE'); "
      "END");
  CAPTURE(obstacle);
  Database db;
  db.run(R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum); BEGIN;
      INSERT INTO s(time, value, key) VALUES (1, 1, 'a'), (11, 2, 'a'), (21, 4, 'a'), (22, 1, 'b');)" +
         obstacle);
  CHECK_THAT(db.query_error_message("INSERT OR IGNORE INTO s(time) VALUES (30)"),
             contains_substring("UNIQUE"));
  CHECK(db.query_text("SELECT sum FROM s_windows; SELECT time FROM s") == "1.0; 2.0; 21; 22");
}

TEST_CASE("a trigger sees the windows of its key as closed") {
  const std::string windows = GENERATE("tumbling_stream(10", "session_stream(9");
  Database db;
  db.run("CREATE VIRTUAL TABLE s USING " + windows + R"(, stats=sum, watermark_scope=key);
      CREATE VIRTUAL TABLE s_open USING open_windows(s);
      CREATE TABLE seen(key);
      CREATE TRIGGER watch AFTER INSERT ON s_windows BEGIN
        INSERT INTO seen SELECT key FROM s UNION ALL SELECT key FROM s_open; END;
      BEGIN; INSERT INTO s(time, key) VALUES (1, 'a'), (1, 'b'), (11, 'a'))");
  CHECK(db.query_text("SELECT * FROM seen") == "b; b");
}

TEST_CASE("RAISE(IGNORE) drops a window permanently") {
  Database db = create_stream_with_trigger(
      "BEFORE INSERT ON s_windows WHEN new.key = 'b' BEGIN SELECT RAISE(IGNORE); END");
  db.run("INSERT INTO s(heartbeat) VALUES (10); DROP TRIGGER watch");
  db.run("INSERT INTO s(heartbeat) VALUES (19)");
  CHECK(db.query_text("SELECT key FROM s_windows") == "a; c");
}

TEST_CASE("a trigger can read its stream, and prune its windows") {
  Database db = create_stream_with_trigger(R"(AFTER INSERT ON s_windows BEGIN
      INSERT INTO seen SELECT count(*) || '@' || (SELECT value FROM s_state WHERE name = 'watermark')
      FROM s;
      DELETE FROM s_windows WHERE key < new.key; END)");
  db.run("INSERT INTO s(heartbeat) VALUES (12)");
  CHECK(db.query_text("SELECT * FROM seen; SELECT key FROM s_windows") == "0@12; 0@12; 0@12; c");
}

TEST_CASE("a stream cannot feed itself") {
  const std::string table = GENERATE("s_windows", "s_rejects");
  Database db = create_stream_with_trigger("AFTER INSERT ON " + table +
                                           " BEGIN INSERT INTO s(time) VALUES (50); END");
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES (NULL), (10)"),
             contains_substring("its own output"));
  CHECK(db.query_text("SELECT count(*) FROM s") == "3");
}

TEST_CASE("a table feeds a stream, which feeds another, within one transaction") {
  Database db = create_stream_with_trigger(R"(AFTER INSERT ON s_windows WHEN new.sum NOT NULL BEGIN
      INSERT INTO coarse(time, value) VALUES (new.window_start, new.sum); END;
    CREATE VIRTUAL TABLE coarse USING tumbling_stream(20, stats=sum);
    CREATE TRIGGER feed AFTER INSERT ON seen BEGIN INSERT INTO s(time, value) VALUES (new.x, 8); END)");
  db.run(R"(BEGIN; INSERT INTO seen VALUES (11);
            SAVEPOINT a; INSERT INTO seen VALUES (12), (25), (35); ROLLBACK TO a;
            INSERT INTO seen VALUES (25), (35); COMMIT)");
  CHECK(db.query_text("SELECT window_start, sum FROM coarse_windows") == "0|15.0");
}

TEST_CASE("two streams cannot feed each other") {
  Database db = create_stream_with_trigger(R"(AFTER INSERT ON s_windows BEGIN
      INSERT INTO other(time) VALUES (1), (99); END;
    CREATE VIRTUAL TABLE other USING tumbling_stream(10);
    CREATE TRIGGER back AFTER INSERT ON other_windows BEGIN INSERT INTO s(time) VALUES (50); END)");
  CHECK_THAT(db.query_error_message("INSERT INTO s(heartbeat) VALUES (10)"),
             contains_substring("its own output"));
}

TEST_CASE("a connection closes although a stream's trigger names the stream") {
  sqlite3* handle = nullptr;
  REQUIRE(sqlite3_open(":memory:", &handle) == SQLITE_OK);
  sqlite3_enable_load_extension(handle, 1);
  REQUIRE(sqlite3_load_extension(handle, HOPPER_MODULE, nullptr, nullptr) == SQLITE_OK);
  CHECK(sqlite3_exec(handle, R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10);
      CREATE TRIGGER watch AFTER INSERT ON s_windows BEGIN SELECT count(*) FROM s; END;
      BEGIN; INSERT INTO s(time) VALUES (1), (10))",
                     nullptr, nullptr, nullptr) == SQLITE_OK);
  CHECK(sqlite3_close(handle) == SQLITE_OK);
}

}  // namespace
}  // namespace hopper::test
