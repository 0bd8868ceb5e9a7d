// The copy keeps every value, is small, and is never trusted when it is corrupt or half written.

#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <csignal>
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

Cell make_random_value(Random& random, int kind) {
  switch (kind) {
    case 0:
      return random.between(-5, 5) * 1000;
    case 1:
      return static_cast<double>(random.between(-99'999, 99'999)) /
             random.one_of({1.0, 10.0, 1000.0});
    case 2:
      return random.fraction() * 1e300;
    case 3:
      return random.one_of<Cell>(
          {INT64_MIN, INT64_MAX, -0.0, HUGE_VAL, 0x1p53, 5e-324, std::int64_t{1} << 47});
    case 4:
      return random.one_of<Cell>({"", "a", "a text of more than sixteen bytes", Blob{}, Blob{"a"}});
    case 5:
      return {};
    default:
      return make_random_value(random, static_cast<int>(random.between(0, 5)));
  }
}

void create_small_views(Database& db, std::int64_t row_count) {
  db.run(
      std::format("CREATE TABLE t AS {}SELECT i AS ts, 'k' || (i % 3) AS k, i * 37 % 101 / 4.0 AS "
                  "x, 'u' || (i % 9) AS u FROM n",
                  with_integers(row_count)));
  create_twin_views(
      db, "tumbling_view(t, ts, 500, group_by(k), empty=keep, median(x), sum(x), last(u)");
}

TEST_CASE("the copy has the type and the bits of every value") {
  const int kind = GENERATE(range(0, 7));
  Random random(kind);
  Database db;
  db.run("CREATE TABLE t(ts, k, x)");
  Rows rows;
  for (int i = 0; i < 5000; ++i) {
    const Cell time =
        kind % 2 == 0 ? Cell(random.between(-1000, 1000) * 60) : Cell(i / (kind == 1 ? 8.0 : 7.0));
    rows.push_back({time, random.between(0, 2),
                    random.chance(0.1) ? Cell() : make_random_value(random, kind)});
  }
  db.insert("t", rows);
  create_twin_views(
      db, "rolling_view(t, ts, '3 rows', group_by(k), count(DISTINCT x) AS d, count(x), lag(x)");
  REQUIRE(count_covered_rows(db) == 5000);
  CHECK(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
}

TEST_CASE("one copy serves all options, and conditions skip only what they may") {
  Database db;
  db.run(std::format(R"(CREATE TABLE t AS {}SELECT i % 2 AS k, i AS x, CASE i % 1000
                          WHEN 0 THEN date(1729000000 + 120 * i, 'unixepoch')
                          WHEN 1 THEN strftime('%d.%m.%Y %H:%M+09:00', 1729000000 + 120 * i, 'unixepoch')
                          ELSE datetime(1729000000 + 120 * i, 'unixepoch') END AS ts FROM n)",
                     with_integers(20'000)));
  create_twin_views(db, "hopping_view(t, ts, '2h', '1h', group_by(k), sum(x), first(x)");
  const char* call =
      GENERATE("('2h', '1h')", "('1d', '1d', 'empty=keep')",
               "('3h', '1h', 'input_timezone=Pacific/Auckland', 'empty=keep')",
               "('1d', '1d', 'input_timezone=Europe/Berlin', 'timezone=Europe/Berlin')");
  for (const char* condition : {"1", "k = 1 AND start_epoch >= 1731300000",
                                "end_epoch BETWEEN 1729950000 AND 1730030000"}) {
    const Rows expected = db.run(std::format("SELECT * FROM live{} WHERE {}", call, condition));
    CHECK_FALSE(expected.empty());
    CHECK(db.run(std::format("SELECT * FROM fast{} WHERE {}", call, condition)) == expected);
  }
}

TEST_CASE("the copy of integers and short decimals takes under a third of the table") {
  Database db;
  db.run(
      std::format("CREATE TABLE t AS {}SELECT 1700000000 + i AS ts, 'host' || (i % 16) AS k, i * "
                  "7919 % 10007 / 100.0 AS x FROM n",
                  with_integers(60'000)));
  const std::int64_t table_pages = db.query_value("PRAGMA page_count").integer();
  create_twin_views(db, "hopping_view(t, ts, '1h', '1m', group_by(k), median(x), stddev(x)");
  CHECK(3 * (db.query_value("PRAGMA page_count").integer() - table_pages) < table_pages);
}

TEST_CASE("a corrupt copy gives the right rows, and a rebuild repairs it") {
  Random random(1);
  Database db;
  create_small_views(db, 5000);
  const Rows expected = db.run("SELECT * FROM live");
  for (int round = 0; round < 60; ++round) {
    db.run("BEGIN");
    const char* table = round % 4 == 0 ? "fast_manifest" : "fast_columnstore";
    const Row row = random.one_of(db.run(std::format("SELECT rowid, data FROM {}", table)));
    Blob blob = row[1].blob();
    const auto position = static_cast<std::size_t>(random.between(0, std::ssize(blob.bytes) - 1));
    blob.bytes[position] = static_cast<char>(blob.bytes[position] ^ 1 << random.between(0, 7));
    if (random.chance(0.2)) blob.bytes.resize(position);
    db.run(std::format("UPDATE {} SET data = ? WHERE rowid = ?", table), {blob, row[0]});
    REQUIRE(db.run("SELECT * FROM fast") == expected);
    db.run("ROLLBACK");
  }
  db.run(GENERATE(
      "DELETE FROM fast_columnstore WHERE id % 2", "UPDATE fast_columnstore SET data = 7",
      "UPDATE fast_columnstore SET id = id + 1000000", "DROP TABLE fast_columnstore",
      "UPDATE fast_row_groups SET first_rowid = 4000", "UPDATE fast_row_groups SET last_rowid = 2",
      "DROP TRIGGER fast_hopper_before_update; DROP TRIGGER fast_hopper_after_update"));
  CHECK(db.run("SELECT * FROM fast") == expected);
  db.run("UPDATE t SET x = 1000 WHERE rowid = 3");
  CHECK(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
  db.run("INSERT INTO fast(hopper_command) VALUES ('rebuild')");
  CHECK(count_covered_rows(db) == 5000);
  CHECK(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
}

TEST_CASE("a refresh that is killed, interrupted or out of disk changes nothing") {
  const TemporaryDirectory directory;
  const std::string content =
      "SELECT * FROM fast_manifest; SELECT * FROM fast_columnstore; SELECT * FROM fast_row_groups";
  Rows before;
  {
    Database db(directory.path("db"));
    create_small_views(db, 1000);
    db.run(with_integers(40'000) + "INSERT INTO t SELECT i, 'k1', i / 7.0, i FROM n");
    before = db.run(content);
  }
  // Each failure comes after some blobs have been written.
  const auto refresh_until_write = [&](void (*on_write)(sqlite3*)) {
    struct Hook {
      sqlite3* db;
      void (*on_write)(sqlite3*);
      int write_count;
    };
    Database db(directory.path("db"));
    Hook hook{db.handle(), on_write, 0};
    db.run("PRAGMA cache_size = 2; BEGIN");
    sqlite3_update_hook(
        db.handle(),
        [](void* data, int operation, const char*, const char*, sqlite3_int64) {
          auto& state = *static_cast<Hook*>(data);
          if (operation == SQLITE_INSERT && ++state.write_count == 20) state.on_write(state.db);
        },
        &hook);
    std::string error =
        db.query_error_message("INSERT INTO fast(hopper_command) VALUES ('refresh')");
    if (sqlite3_get_autocommit(db.handle()) == 0) db.run("COMMIT");
    return error;
  };
  SECTION("killed") {
    const pid_t child = fork();
    if (child == 0) {
      refresh_until_write([](sqlite3* /*db*/) { static_cast<void>(raise(SIGKILL)); });
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK(WIFSIGNALED(status));
  }
  SECTION("interrupted") {
    CHECK_THAT(refresh_until_write(sqlite3_interrupt), contains_substring("interrupted"));
  }
  SECTION("out of disk") {
    Database db(directory.path("db"));
    db.run(std::format("PRAGMA max_page_count = {}; BEGIN",
                       db.query_value("PRAGMA page_count").integer() + 20));
    CHECK_THAT(db.query_error_message("INSERT INTO fast(hopper_command) VALUES ('refresh')"),
               contains_substring("full"));
    if (sqlite3_get_autocommit(db.handle()) == 0) db.run("COMMIT");
  }
  Database db(directory.path("db"));
  CHECK(db.run(content) == before);
  CHECK(db.query_value("PRAGMA integrity_check") == "ok");
  refresh_copy(db);
  CHECK(count_covered_rows(db) == 41'000);
  CHECK(db.run("SELECT * FROM fast") == db.run("SELECT * FROM live"));
}

}  // namespace
}  // namespace hopper::test
