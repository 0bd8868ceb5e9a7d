// Long work inside one call to hopper obeys the host's interrupts, progress handler and heap limit.

#include <format>
#include <string>
#include <string_view>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

/// hopper checks for an interrupt by running a statement, so this interrupts it in mid-loop.
std::string query_interrupted_error(Database& db, const std::string& query) {
  const auto interrupt_probe = [](unsigned, void* db, void* statement, void*) {
    if (std::string_view(sqlite3_sql(static_cast<sqlite3_stmt*>(statement)))
            .starts_with("WITH n(i)")) {
      sqlite3_interrupt(static_cast<sqlite3*>(db));
    }
    return 0;
  };
  sqlite3_trace_v2(db.handle(), SQLITE_TRACE_STMT, interrupt_probe, db.handle());
  std::string error = db.query_error_message(query);
  sqlite3_trace_v2(db.handle(), 0, nullptr, nullptr);
  return error;
}

Database create_large_tables() {
  Database db;
  db.run(
      R"(CREATE TABLE t AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 200000)
            SELECT x * 7919 % 200003 AS x FROM n;
            CREATE TABLE series AS SELECT timeseries(x, x) AS s FROM t;
            CREATE VIRTUAL TABLE report USING window_partition(t, '', 'x,median');
            CREATE VIRTUAL TABLE hops USING hopping_view(t, x, 80000, 40000, median(x), mode(x)))");
  return db;
}

void check_interrupt(Database& db, const std::string& query) {
  CAPTURE(query);
  const Rows expected = db.run(query);
  CHECK(query_interrupted_error(db, query) == "interrupted");
  CHECK(db.run(query) == expected);
}

TEST_CASE("an interrupt ends hopper's own loops") {
  Database db = create_large_tables();
  for (const char* query :
       {"SELECT median(x) FROM t", "SELECT mad(x) FROM t",
        "SELECT length(timeseries(x, x, x)) FROM t", "SELECT sparkline(s) FROM series",
        "SELECT p90 FROM series, hopping_stats(s, 150000, 50000) LIMIT 1",
        "SELECT x_median FROM report LIMIT 1", "SELECT x_median FROM hops"}) {
    check_interrupt(db, query);
  }
}

TEST_CASE("an interrupt ends the work of worker threads", "[threads]") {
  Database db = create_large_tables();
  db.run("PRAGMA threads = 2");
  check_interrupt(db, "SELECT x_median FROM hops");
}

TEST_CASE("an interrupted refresh leaves the columnstore as it was") {
  Database db;
  db.run(R"(CREATE TABLE t(x);
            CREATE VIRTUAL TABLE stored USING tumbling_view(t, x, 500000, sum(x), columnstore=on);
            WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 140000)
            INSERT INTO t SELECT x FROM n)");
  const std::string refresh = "INSERT INTO stored(hopper_command) VALUES ('refresh')";
  const std::string state =
      "SELECT x_sum, (SELECT total(row_count) FROM stored_row_groups) FROM stored";
  CHECK(query_interrupted_error(db, refresh) == "interrupted");
  CHECK(db.run(state) == Rows{{9'800'070'000.0, 0.0}});
  db.run(refresh);
  CHECK(db.run(state) == Rows{{9'800'070'000.0, 140'000.0}});
}

TEST_CASE("a progress handler stops the computation of one large window") {
  Database db = create_large_tables();
  // Each statement itself runs far fewer instructions than the handler's interval.
  const int interval = GENERATE(1000, 2500);
  sqlite3_progress_handler(db.handle(), interval, [](void*) { return 1; }, nullptr);
  CHECK(db.query_text("SELECT count(*) FROM series, tumbling(5, 2)") == "1");
  CHECK(db.query_error_message("SELECT median, mad FROM series, tumbling_stats(s, 300000, "
                               "'unit=ms')") == "interrupted");
}

/// Lowers SQLite's limit for the whole process while it lives.
class HeapLimit {
 public:
  explicit HeapLimit(sqlite3_int64 spare_size) {
    sqlite3_hard_heap_limit64(sqlite3_memory_used() + spare_size);
  }
  HeapLimit(const HeapLimit&) = delete;
  HeapLimit& operator=(const HeapLimit&) = delete;
  ~HeapLimit() {
    sqlite3_hard_heap_limit64(0);
    sqlite3_soft_heap_limit64(0);
  }
};

TEST_CASE("large buffers count toward the hard heap limit") {
  Database db = create_large_tables();
  const HeapLimit limit(500'000);
  for (const char* expression :
       {"median(x)", "mad(x)", "mode(x)", "length(timeseries(x, x))", "length(line_chart(x, x))"}) {
    CAPTURE(expression);
    CHECK(db.query_error_message(std::format("SELECT {} FROM t", expression)) == "out of memory");
    CHECK(db.query_error_message(std::format("SELECT {} FROM t WHERE x < 99", expression)) ==
          "no error");
  }
  CHECK(db.query_error_message("SELECT x_median FROM report") == "out of memory");
  CHECK(db.query_error_message("SELECT x_median FROM hops") == "out of memory");
  CHECK(db.query_error_message("SELECT stddev(x) FROM t") == "no error");
}

TEST_CASE("a stream that is interrupted repeatedly loses and repeats nothing") {
  Database db;
  db.run(R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=count:sum);
            WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 20000)
            INSERT INTO s(time, value, key) SELECT 1, x, 'a key too long to pack ' || x FROM n)");
  // The first stops it among its keys, and the others as it frees those.
  const std::string close = "INSERT INTO s(heartbeat) VALUES (10)";
  for (int i = 0; i < 3; ++i) CHECK(query_interrupted_error(db, close) == "interrupted");
  CHECK(db.query_text("SELECT count(*) FROM s_windows") == "0");
  db.run(close);
  CHECK(
      db.query_text(
          "SELECT count(*), count(DISTINCT key), sum(sum = 0 + substr(key, 24)) FROM s_windows") ==
      "20000|20000|20000");
}

}  // namespace
}  // namespace hopper::test
