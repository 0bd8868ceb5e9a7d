// Worker threads change nothing but the speed.

#include <filesystem>
#include <format>
#include <iterator>
#include <memory>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/sql_results.h"

namespace hopper::test {
namespace {

using StatementHandle = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

StatementHandle prepare_statement(const Database& db, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  REQUIRE(sqlite3_prepare_v2(db.handle(), sql.c_str(), -1, &statement, nullptr) == SQLITE_OK);
  return {statement, sqlite3_finalize};
}

/// The row count, a hash of all rows in their order, and how the statement ended.
std::string summarize_results(const Database& db, const std::string& sql) {
  const StatementHandle statement = prepare_statement(db, sql);
  std::uint64_t hash = 0;
  std::size_t row_count = 0;
  for (; sqlite3_step(statement.get()) == SQLITE_ROW; ++row_count) {
    for (int i = 0; i < sqlite3_column_count(statement.get()); ++i) {
      hash = hash * 1'000'003 + std::hash<double>()(sqlite3_column_double(statement.get(), i));
    }
  }
  return std::format("{} rows, {:x}, {}", row_count, hash, sqlite3_errmsg(db.handle()));
}

/// Key 0 is large enough to be split among workers; 1 to 200 share tasks.
Database open_with_events() {
  Database db;
  db.run(std::format(
      "CREATE TABLE t AS {}SELECT 1700000000 + i / 2 + i / 1000 * 50 AS ts, "
      "CASE WHEN i % 5 = 0 THEN 1 + i / 5 % 200 ELSE 0 END AS k, i * 7919 % 1009 / 4.0 AS x FROM n",
      with_integers(340'000)));
  return db;
}

std::ptrdiff_t count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST_CASE("rows and errors are the same with any number of threads", "[threads]") {
  Database db = open_with_events();
  db.run(R"(
      CREATE VIRTUAL TABLE grid USING hopping_view(t, ts, '1h', '20m', group_by(k), median(x), stddev(x),
        count(DISTINCT x) AS d, rate(x), max(x) OVER unbounded AS peak, timezone=Europe/Berlin, empty=keep, columnstore=on);
      CREATE VIRTUAL TABLE sessions USING session_view(t, ts, 40, group_by(k), sum(x), last(x));
      CREATE VIRTUAL TABLE rolling USING rolling_view(t, ts, '9 rows', group_by(k), ewma(x, 'alpha=0.1') AS e, max(x));
      CREATE TABLE failing AS SELECT timeseries(CASE rowid WHEN 100501 THEN 1e15 ELSE ts END, x, k) AS s FROM t)");
  for (const char* sql :
       {"SELECT * FROM grid", "SELECT * FROM sessions", "SELECT e, x_max FROM rolling",
        "SELECT key, start_epoch, avg FROM failing, tumbling_stats(s, '1h')"}) {
    db.run("PRAGMA threads = 0");
    const std::string expected = summarize_results(db, sql);
    CAPTURE(sql, expected);
    CHECK_FALSE(expected.starts_with("0 rows"));
    CHECK(expected.contains("tumbling_stats:") == std::string_view(sql).contains("failing"));
    for (const int thread_count : {1, 2, 8}) {
      db.run(std::format("PRAGMA threads = {}", thread_count));
      CHECK(summarize_results(db, sql) == expected);
    }
  }
}

TEST_CASE("workers start only for a large input, and end with their statement", "[threads]") {
  Database db = open_with_events();
  db.run(
      "CREATE VIRTUAL TABLE v USING rolling_view(t, ts, '9 rows', group_by(k), max(x)); PRAGMA "
      "threads = 2");
  // ThreadSanitizer starts a thread of its own along with the first.
  db.run("SELECT x_max FROM v LIMIT 1");
  const std::ptrdiff_t initial_count = count_threads();
  const StatementHandle small = prepare_statement(db, "SELECT x_max FROM v WHERE k = 7");
  REQUIRE(sqlite3_step(small.get()) == SQLITE_ROW);
  CHECK(count_threads() <= initial_count);
  sqlite3_reset(small.get());

  const StatementHandle large = prepare_statement(db, "SELECT x_max FROM v");
  REQUIRE(sqlite3_step(large.get()) == SQLITE_ROW);
  const std::ptrdiff_t running_count = count_threads();
  sqlite3_interrupt(db.handle());
  CHECK(sqlite3_step(large.get()) == SQLITE_INTERRUPT);
  sqlite3_reset(large.get());
  // A joined thread stays listed for a moment.
  for (int i = 0; i < 5000 && count_threads() > running_count - 2; ++i) sqlite3_sleep(1);
  CHECK(count_threads() == running_count - 2);
}

}  // namespace
}  // namespace hopper::test
