// Fails one allocation after another, in each SQL feature.

#include <cstdint>
#include <string>

#include "faults/failing_allocator.h"
#include "faults/static_hopper.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/features.h"

namespace hopper::test {
namespace {

struct Outcome {
  int code = SQLITE_OK;
  std::uint64_t digest = 0;
};

std::uint64_t hash_value(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type != SQLITE_TEXT && type != SQLITE_BLOB)
    return std::hash<double>()(sqlite3_value_double(value)) + type;
  return std::hash<std::string_view>()({static_cast<const char*>(sqlite3_value_blob(value)),
                                        static_cast<std::size_t>(sqlite3_value_bytes(value))});
}

/// Allocates nothing of its own.
Outcome execute(Database& db, const std::string& sql) {
  Outcome outcome;
  for (const char* rest = sql.c_str(); *rest != '\0' && outcome.code == SQLITE_OK;) {
    sqlite3_stmt* statement = nullptr;
    outcome.code = sqlite3_prepare_v2(db.handle(), rest, -1, &statement, &rest);
    if (outcome.code != SQLITE_OK) break;
    while (sqlite3_step(statement) == SQLITE_ROW) {
      for (int i = 0; i < sqlite3_column_count(statement); ++i) {
        outcome.digest = outcome.digest * 31 + hash_value(sqlite3_column_value(statement, i));
      }
    }
    outcome.code = sqlite3_finalize(statement);
  }
  return outcome;
}

/// Calls `attempt(count, failure_count)` for every `stride`th allocation, which fails once or from
/// then on, until it returns that no allocation failed.
template <class Attempt>
void fail_each_allocation(std::int64_t stride, Attempt attempt) {
  for (const std::int64_t failure_count : {std::int64_t{1}, INT64_MAX}) {
    // Lasting failures add only the paths that clean up, which neighbouring allocations share.
    const std::int64_t increment = failure_count == 1 ? stride : 5 * stride;
    std::int64_t count = 0;
    for (bool has_failed = true; has_failed; count += increment) {
      CAPTURE(count, failure_count);
      const std::int64_t live_count = get_live_allocation_count();
      has_failed = attempt(count, failure_count);
      const std::int64_t leak_count = get_live_allocation_count() - live_count;
      // The test framework keeps a few from its first use.
      if (count > 0) REQUIRE(leak_count == 0);
    }
    REQUIRE(count > increment);
  }
}

/// Requires that `sql` either succeeds, or fails with SQLITE_NOMEM and then succeeds when it is run
/// again. Returns whether an allocation failed.
bool check_recovery(Database& db, const std::string& sql, const Outcome& expected,
                    std::int64_t count, std::int64_t failure_count) {
  fail_allocations_after(count, failure_count);
  Outcome outcome = execute(db, sql);
  const bool has_failed = stop_failing();
  if (outcome.code != SQLITE_OK) {
    const std::string message = sqlite3_errmsg(db.handle());
    CAPTURE(message);
    REQUIRE(outcome.code == SQLITE_NOMEM);
    if (sqlite3_get_autocommit(db.handle()) == 0) db.run("ROLLBACK");
    outcome = execute(db, sql);
    REQUIRE(outcome.code == SQLITE_OK);
  }
  REQUIRE(outcome.digest == expected.digest);
  return has_failed;
}

/// For a query on one connection, whose tables are connected already.
void check_each_allocation_of_query(Database& db, const std::string& query) {
  const Outcome expected = execute(db, query);
  REQUIRE(expected.code == SQLITE_OK);
  REQUIRE(expected.digest != 0);
  for (std::int64_t count = 0;; ++count) {
    CAPTURE(query, count);
    if (!check_recovery(db, query, expected, count, 1)) return;
  }
}

/// Runs `sql` on a new connection for each failure, so that connecting its tables fails too. Beyond
/// `max_attempt_count` allocations, it samples them. `state_query` shows the state that a write
/// leaves, and is null for a query.
void check_out_of_memory(const std::string& sql, const char* state_query,
                         std::int64_t max_attempt_count = 1000) {
  CAPTURE(sql);
  Database original = open_with_hopper(":memory:");
  original.run(kFeatureTables);
  // A backup changes the version, after which a columnstore would not use its copy.
  const std::string setup =
      "PRAGMA schema_version = " + original.query_text("PRAGMA schema_version") +
      "; SELECT 1 FROM t LIMIT 0";
  const auto open_copy = [&] {
    Database db = open_with_hopper(":memory:");
    sqlite3_backup* backup = sqlite3_backup_init(db.handle(), "main", original.handle(), "main");
    sqlite3_backup_step(backup, -1);
    REQUIRE(sqlite3_backup_finish(backup) == SQLITE_OK);
    db.run(setup);
    return db;
  };
  Database reference = open_copy();
  const std::int64_t earlier_count = get_total_allocation_count();
  const Outcome expected = execute(reference, sql);
  const std::int64_t stride =
      1 + (get_total_allocation_count() - earlier_count) / max_attempt_count;
  REQUIRE(expected.code == SQLITE_OK);
  const Rows expected_state = state_query != nullptr ? reference.run(state_query) : Rows();
  REQUIRE((state_query != nullptr ? !expected_state.empty() : expected.digest != 0));

  fail_each_allocation(stride, [&](std::int64_t count, std::int64_t failure_count) {
    Database db = open_copy();
    const bool has_failed = check_recovery(db, sql, expected, count, failure_count);
    if (state_query != nullptr) REQUIRE(db.run(state_query) == expected_state);
    return has_failed;
  });
}

TEST_CASE("every query survives running out of memory") {
  const std::string query(GENERATE(from_range(kFeatureQueries)));
  check_out_of_memory(query, nullptr, 200);
  const std::int64_t live_count = get_live_allocation_count();
  {
    Database db = open_with_hopper(":memory:");
    db.run(kFeatureTables);
    check_each_allocation_of_query(db, query);
  }
  const std::int64_t leak_count = get_live_allocation_count() - live_count;
  CHECK(leak_count == 0);
}

TEST_CASE("worker threads survive running out of memory", "[threads]") {
  Database db = open_with_hopper(":memory:");
  // Two keys that are each a task of their own.
  db.run(R"(CREATE TABLE t(id INTEGER PRIMARY KEY, k, v);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 66000)
            INSERT INTO t SELECT i, i % 2, i % 7 FROM n;
            CREATE VIRTUAL TABLE stored USING tumbling_view(t, id, 30000, group_by(k), sum(v),
                                                            columnstore=on);
            PRAGMA threads = 2)");
  check_each_allocation_of_query(db, "SELECT * FROM stored");
}

TEST_CASE("a write that runs out of memory loses and repeats nothing") {
  const FeatureWrite write = GENERATE(from_range(kFeatureWrites));
  check_out_of_memory(write.sql, write.state_query);
}

TEST_CASE("a statement that writes while it reads a report survives running out of memory") {
  const std::string sql = GENERATE(
      "UPDATE t SET v = (SELECT v_median FROM report WHERE host IS t.host)",
      "UPDATE t SET v = (SELECT max(count) FROM hops WHERE host IS t.host) WHERE rowid < 4");
  check_out_of_memory(sql, "SELECT v FROM t", 400);
}

TEST_CASE("creating and dropping tables survives running out of memory") {
  const std::string sql = GENERATE(
      "CREATE VIRTUAL TABLE created USING tumbling_stream('1 day', stats=p99, from=2024-01-01)",
      "CREATE VIRTUAL TABLE created USING window_partition(t, 'host:ts', 'v,sum')",
      "DROP TABLE live",
      "CREATE VIRTUAL TABLE created USING tumbling_view(t, ts, '1h', group_by(host), sum(v + 1) AS "
      "s)",
      "DROP TABLE hops",
      "CREATE VIRTUAL TABLE created USING session_view(logs, day, '1h', sum(v), columnstore=on)",
      "DROP TABLE stored");
  check_out_of_memory("BEGIN;" + sql + "; COMMIT", "SELECT name FROM sqlite_master ORDER BY 1",
                      400);
}

TEST_CASE("loading survives running out of memory") {
  const sqlite3_api_routines* routines = start_sqlite();
  open_with_hopper(":memory:").run("SELECT median(1)");
  fail_each_allocation(1, [routines](std::int64_t count, std::int64_t failure_count) {
    Database db = Database::bare();
    fail_allocations_after(count, failure_count);
    const int code = sqlite3_hopper_init(db.handle(), nullptr, routines);
    const bool has_failed = stop_failing();
    if (code != SQLITE_OK) {
      REQUIRE(code == SQLITE_NOMEM);
      REQUIRE(sqlite3_hopper_init(db.handle(), nullptr, routines) == SQLITE_OK);
    }
    REQUIRE(db.query_text("SELECT stddevpop(window_end) FROM hopping(1, 4, 2)") == "1.0");
    return has_failed;
  });
}

}  // namespace
}  // namespace hopper::test
