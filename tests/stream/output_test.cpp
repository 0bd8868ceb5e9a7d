// NAME_windows over time: commands, retention, rowids and adoption.

#include <string>

#include "stream/stream_fixture.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

TEST_CASE("a command changes an option for every connection, and keeps the open windows") {
  const TemporaryDirectory directory;
  Database db(directory.path("stream.db"));
  db.run("CREATE VIRTUAL TABLE s USING tumbling_stream(10, " +
         std::string(GENERATE("stats=count", "count(*)")) +
         "); INSERT INTO s(time) VALUES (1), (8)");
  Database(directory.path("stream.db"))
      .run("INSERT INTO s(hopper_command) VALUES ('lateness=5'), (' Rejects = keep')");
  db.run("INSERT INTO s(time) VALUES (12), (3)");
  CHECK(db.query_text("SELECT value FROM s_state WHERE name = 'watermark'") == "8");
  db.run("BEGIN; INSERT INTO s(hopper_command) VALUES ('rejects=error'); ROLLBACK");
  db.run("INSERT INTO s(time) VALUES (15), (4)");
  CHECK(db.query_text("SELECT count FROM s_windows; SELECT reason FROM s_rejects") == "3; late");
}

TEST_CASE("the commands that errors suggest let the event in") {
  const auto [time, option] = GENERATE(
      table<std::string, std::string>({{"2", "max_events=2"}, {"9e10", "max_ahead=none"}}));
  Database db = create_stream("tumbling_stream(10 s, max_events=1)");
  const std::string insert = "INSERT INTO s(time) VALUES (" + time + ")";
  CHECK_THAT(db.query_error_message("INSERT INTO s(time) VALUES (1);" + insert),
             contains_substring(option.substr(0, option.find('=') + 1)));
  db.run("INSERT INTO s(hopper_command) VALUES (?)", {option});
  CHECK(db.query_error_message(insert) == "no error");
}

TEST_CASE("an invalid command changes nothing") {
  Database db = create_stream("tumbling_stream(10)");
  const auto [command, expected] =
      GENERATE(table<std::string, std::string>({{"'stats=sum'", "is not a command"},
                                                {"'lateness'", "is not a command"},
                                                {"5", "is not a command"},
                                                {"'lateness=soon'", "lateness 'soon'"},
                                                {"'rejects=drop'", "keep"},
                                                {"'max_events=0'", "max_events"}}));
  CHECK_THAT(db.query_error_message("INSERT INTO s(hopper_command) VALUES (" + command + ")"),
             contains_substring(expected));
  CHECK(db.query_text("SELECT count(*) FROM s_state") == "6");
}

TEST_CASE("retention counts from the newest row, and can be changed") {
  Database db = create_stream("tumbling_stream(10, count(*), retention=20)");
  const std::string ends = "; SELECT window_end FROM s_windows";
  CHECK(db.query_text("INSERT INTO s VALUES (1), (11), (21), (31), (41)" + ends) == "20; 30; 40");
  CHECK(db.query_text("INSERT INTO s(heartbeat) VALUES (1000)" + ends) == "40; 50; 60");
  db.run("INSERT INTO s(hopper_command) VALUES ('retention=none')");
  CHECK(db.query_text("INSERT INTO s VALUES (1001), (1011)" + ends) == "40; 50; 60; 1010");
  db.run("INSERT INTO s(hopper_command) VALUES ('retention=0')");
  CHECK(db.query_text("INSERT INTO s VALUES (1021)" + ends) == "1020");
}

TEST_CASE("retention finds the old rows of a slow key") {
  const bool uses_command = GENERATE(false, true);
  Database db = create_stream(std::string("session_stream(1, group_by(k), watermark_scope=key") +
                              (uses_command ? ")" : ", retention=20)"));
  if (uses_command) db.run("INSERT INTO s(hopper_command) VALUES ('retention=20')");
  db.run("INSERT INTO s VALUES (90, 'fast'), (100, 'fast'), (110, 'fast')");
  db.run("INSERT INTO s VALUES (70, 'slow'), (80, 'slow'), (85, 'slow'), (95, 'slow')");
  CHECK(db.query_text("SELECT window_end FROM s_windows ORDER BY rowid") == "91; 101; 81; 86");
  db.run("INSERT INTO s VALUES (120, 'fast')");
  CHECK(db.query_text("SELECT window_end FROM s_windows ORDER BY rowid") == "91; 101; 111");
}

TEST_CASE("retention compares text bounds as times") {
  Database db = create_stream(
      "tumbling_stream(30 minutes, count(*), timezone=Europe/Berlin, retention=30 minutes)");
  db.run(R"(INSERT INTO s VALUES ('2024-10-26T23:45Z'), ('2024-10-27T00:15Z'),
                                 ('2024-10-27T00:45Z'), ('2024-10-27T01:15Z'))");
  CHECK(db.query_text("SELECT window_end FROM s_windows") ==
        "2024-10-27 02:30:00+02:00; 2024-10-27 02:00:00+01:00");
}

TEST_CASE("rowids keep rising when a trigger empties the table or adds rows") {
  Database db = create_stream("tumbling_stream(10, group_by(k), count(*))");
  db.run(R"(CREATE TABLE seen(id);
      CREATE TRIGGER consume AFTER INSERT ON s_windows WHEN new.k NOT NULL BEGIN
        INSERT INTO seen VALUES (new.rowid);
        DELETE FROM s_windows;
        INSERT INTO s_windows(rowid) SELECT 3 WHERE new.rowid = 2; END;
      INSERT INTO s VALUES (1, 'a'), (1, 'b'), (1, 'c'), (11, 'a'); VACUUM;
      INSERT INTO s VALUES (21, 'a'))");
  CHECK(db.query_text("SELECT id FROM seen") == "1; 2; 4; 5; 6; 7");
}

TEST_CASE("a table without rowids can hold the windows") {
  Database db;
  db.run(R"(CREATE TABLE s_windows(window_start, window_end PRIMARY KEY, count) WITHOUT ROWID;
      CREATE VIRTUAL TABLE s USING tumbling_stream(10, count(*));
      INSERT INTO s VALUES (1), (11), (21))");
  CHECK(db.query_text("SELECT window_end FROM s_windows") == "10; 20");
}

TEST_CASE("a new stream adds its columns to the tables of an old one") {
  const std::string schema = GENERATE("main", "temp");
  const std::string insert = GENERATE("s(time, host, v)", "source");
  CAPTURE(schema, insert);
  Database db;
  db.run("CREATE VIRTUAL TABLE " + schema + R"(.s USING tumbling_stream(10, stats=count);
      CREATE TABLE seen(buffered);
      CREATE TEMP TRIGGER watch AFTER INSERT ON s_windows BEGIN
        INSERT INTO seen SELECT count(*) FROM s; END;
      INSERT INTO s(time) VALUES (1), (10); DROP TABLE s;
      CREATE VIRTUAL TABLE )" +
         schema + R"(.s
      USING tumbling_stream(10, group_by(host), count(*), median(v), rejects=keep);
      CREATE TABLE source(time, host, v);
      CREATE TEMP TRIGGER feed AFTER INSERT ON source BEGIN
        INSERT INTO s VALUES (new.time, new.host, new.v); END;
      BEGIN; INSERT INTO s VALUES (11, 'z', 0); ROLLBACK;
      INSERT INTO )" +
         insert + " VALUES (9, 'a', 1), (10, 'a', 2), (20, 'a', 4)");
  CHECK(db.query_text("SELECT window_end, host, count, v_median FROM s_windows") ==
        "10|NULL|1|NULL; 20|a|1|2.0");
  CHECK(db.query_text("SELECT host, v, reason FROM s_rejects; SELECT * FROM seen") ==
        "a|1|late; 0; 0");
}

TEST_CASE("a new stream with longer windows writes none that overlaps the adopted ones") {
  const auto [definition, expected] =
      GENERATE(table<std::string, std::string>({{"tumbling_stream(20", "40|60"},
                                                {"tumbling_stream(20, from=0", "20|40; 40|60"},
                                                {"hopping_stream(20, 10", "30|50; 40|60"},
                                                {"tumbling_stream(5", "35|40; 45|50"}}));
  CAPTURE(definition);
  Database db = create_stream("tumbling_stream(10, count(*))");
  db.run("INSERT INTO s VALUES (21), (30); DROP TABLE s; CREATE VIRTUAL TABLE s USING " +
         definition + ", count(*)); INSERT INTO s VALUES (35), (45), (60)");
  CHECK_THAT(db.query_error_message("INSERT INTO s VALUES (29)"), contains_substring("late"));
  CHECK(db.query_text("SELECT window_start, window_end FROM s_windows WHERE rowid > 1 AND count") ==
        expected);
}

TEST_CASE("changes() and last_insert_rowid() are as for a WITHOUT ROWID table") {
  const std::string statement = GENERATE("UPDATE t SET x = 0", "DELETE FROM t WHERE 0",
                                         "INSERT INTO s(time) VALUES (31), (32), (45)");
  const std::string ending =
      GENERATE("COMMIT", "SAVEPOINT b", "RELEASE a", "SELECT 0 * time FROM s");
  CAPTURE(statement, ending);
  const auto query_counters = [&](Database& db) {
    db.run(R"(CREATE TABLE t(x); INSERT INTO t(rowid) VALUES (5), (6), (7), (77);
              BEGIN; SAVEPOINT a; INSERT INTO s(time) VALUES (1); INSERT INTO s(time) VALUES (11);)" +
           statement + ";" + ending);
    return db.query_text("SELECT changes(), last_insert_rowid()");
  };
  Database plain;
  plain.run("CREATE TABLE s(time PRIMARY KEY) WITHOUT ROWID");
  Database stream = create_stream(GENERATE("tumbling_stream(10)", "session_stream(3)"));
  CHECK(query_counters(stream) == query_counters(plain));
}

}  // namespace
}  // namespace hopper::test
