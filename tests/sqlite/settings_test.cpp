// Every feature gives the same rows under each of SQLite's settings, or a clear error.

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/features.h"
#include "support/files.h"

namespace hopper::test {
namespace {

using Lines = std::vector<std::string>;

/// Some settings change the order of rows.
Lines query_sorted_lines(Database& db, std::string_view query) {
  Lines lines;
  for (const Row& row : db.run(std::string(query))) {
    std::string& line = lines.emplace_back();
    for (const Cell& cell : row) line += cell.to_string() + "|";
  }
  std::ranges::sort(lines);
  return lines;
}

/// The results under SQLite's default settings.
struct ExpectedResults {
  ExpectedResults() {
    Database db;
    db.run(kFeatureTables);
    for (const std::string_view query : kFeatureQueries) {
      queries.push_back(query_sorted_lines(db, query));
      REQUIRE(!queries.back().empty());
    }
    for (const auto& [sql, state_query] : kFeatureWrites) {
      states_before.push_back(query_sorted_lines(db, state_query));
      db.run(sql);
      states_after.push_back(query_sorted_lines(db, state_query));
      REQUIRE(states_after.back() != states_before.back());
    }
  }

  std::vector<Lines> queries;
  // Of each write.
  std::vector<Lines> states_before;
  std::vector<Lines> states_after;
};

const ExpectedResults& get_expected_results() {
  static const ExpectedResults results;
  return results;
}

void check_queries(Database& db) {
  for (std::size_t i = 0; i < kFeatureQueries.size(); ++i) {
    CAPTURE(kFeatureQueries[i]);
    CHECK(query_sorted_lines(db, kFeatureQueries[i]) == get_expected_results().queries[i]);
  }
}

/// Creates the features' tables, queries them and writes to them.
void check_all_features(Database& db) {
  db.run(kFeatureTables);
  check_queries(db);
  for (std::size_t i = 0; i < kFeatureWrites.size(); ++i) {
    db.run(kFeatureWrites[i].sql);
    CHECK(query_sorted_lines(db, kFeatureWrites[i].state_query) ==
          get_expected_results().states_after[i]);
  }
}

void distrust_schema(Database& db) {
  REQUIRE(sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr) == SQLITE_OK);
  db.run("PRAGMA trusted_schema = OFF");
}

TEST_CASE("everything works in saved views of an untrusted, read-only database") {
  const TemporaryDirectory directory;
  {
    Database writer(directory.path("db"));
    writer.run(std::string("BEGIN;") + kFeatureTables);
    for (std::size_t i = 0; i < kFeatureQueries.size(); ++i) {
      writer.run(std::format("CREATE VIEW v{} AS {}", i, kFeatureQueries[i]));
    }
    writer.run("COMMIT");
  }
  Database reader(directory.path("db"), SQLITE_OPEN_READONLY);
  distrust_schema(reader);
  for (std::size_t i = 0; i < kFeatureQueries.size(); ++i) {
    CAPTURE(kFeatureQueries[i]);
    CHECK(query_sorted_lines(reader, std::format("SELECT * FROM v{}", i)) ==
          get_expected_results().queries[i]);
  }
}

TEST_CASE("everything works in triggers of an untrusted database") {
  Database db;
  distrust_schema(db);
  db.run(kFeatureTables);
  for (std::size_t i = 0; i < kFeatureQueries.size(); ++i) {
    CAPTURE(kFeatureQueries[i]);
    db.run(std::format(
        R"(CREATE TABLE output{0} AS SELECT * FROM ({1}) LIMIT 0; CREATE TABLE input{0}(x);
           CREATE TRIGGER copy{0} AFTER INSERT ON input{0} BEGIN INSERT INTO output{0} {1}; END;
           INSERT INTO input{0} VALUES (1))",
        i, kFeatureQueries[i]));
    CHECK(query_sorted_lines(db, std::format("SELECT * FROM output{}", i)) ==
          get_expected_results().queries[i]);
  }
}

TEST_CASE("everything works under each pragma") {
  const std::string pragma = GENERATE(
      "encoding = 'UTF-16le'", "encoding = 'UTF-16be'", "count_changes = ON",
      "full_column_names = ON; PRAGMA short_column_names = OFF", "short_column_names = OFF",
      "empty_result_callbacks = ON", "reverse_unordered_selects = ON", "case_sensitive_like = ON",
      "automatic_index = OFF", "recursive_triggers = ON; PRAGMA foreign_keys = ON",
      "legacy_alter_table = ON", "writable_schema = ON", "ignore_check_constraints = ON",
      "threads = 2", "page_size = 512; PRAGMA auto_vacuum = FULL; PRAGMA cache_size = 1",
      "temp_store = MEMORY; PRAGMA journal_mode = OFF");
  CAPTURE(pragma);
  Database db;
  db.run("PRAGMA " + pragma);
  check_all_features(db);
}

TEST_CASE("everything works where double quotes never delimit a string") {
  Database db;
  for (const int option : {SQLITE_DBCONFIG_DQS_DDL, SQLITE_DBCONFIG_DQS_DML}) {
    REQUIRE(sqlite3_db_config(db.handle(), option, 0, nullptr) == SQLITE_OK);
  }
  check_all_features(db);
}

TEST_CASE("everything works under an authorizer that denies or ignores pragmas") {
  int verdict = GENERATE(SQLITE_DENY, SQLITE_IGNORE);
  const auto authorize = [](void* verdict, int action, const char*, const char*, const char*,
                            const char*) {
    return action == SQLITE_PRAGMA ? *static_cast<int*>(verdict) : SQLITE_OK;
  };
  Database db = Database::bare();
  sqlite3_set_authorizer(db.handle(), authorize, &verdict);
  db.load_hopper();
  check_all_features(db);
  CHECK(db.query_text(R"(CREATE VIRTUAL TABLE temp.p USING window_partition(t, '', 'v,count');
                         SELECT DISTINCT value FROM p)") == "70");
}

TEST_CASE("every query works where no statement may write") {
  Database db;
  db.run(kFeatureTables);
  db.run("PRAGMA query_only = ON");
  check_queries(db);
}

TEST_CASE("under a low limit, each feature gives its rows or an error that names the limit") {
  const auto [limit, value, message] = GENERATE(table<int, int, std::string>({
      {SQLITE_LIMIT_LENGTH, 400, "too big"},
      {SQLITE_LIMIT_SQL_LENGTH, 200, "too big"},
      {SQLITE_LIMIT_COLUMN, 12, "columns"},
      {SQLITE_LIMIT_EXPR_DEPTH, 5, "too large"},
      {SQLITE_LIMIT_COMPOUND_SELECT, 1, "too many terms"},
      {SQLITE_LIMIT_FUNCTION_ARG, 2, "too many arguments"},
      {SQLITE_LIMIT_VARIABLE_NUMBER, 2, "variable"},
      {SQLITE_LIMIT_TRIGGER_DEPTH, 0, "trigger"},
      {SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1, "pattern"},
      {SQLITE_LIMIT_ATTACHED, 0, "attached"},
  }));
  CAPTURE(limit);
  const TemporaryDirectory directory;
  Database(directory.path("db")).run(std::string("BEGIN;") + kFeatureTables + "COMMIT");
  Database db(directory.path("db"));
  db.run("SELECT 1 FROM t LIMIT 0");  // SQLite parses the schema under the limits too.
  sqlite3_limit(db.handle(), limit, value);
  for (std::size_t i = 0; i < kFeatureQueries.size(); ++i) {
    CAPTURE(kFeatureQueries[i]);
    try {
      const Lines lines = query_sorted_lines(db, kFeatureQueries[i]);
      CHECK(lines == get_expected_results().queries[i]);
    } catch (const SqlError& error) {
      const std::string text = error.what();
      CAPTURE(text);
      // Older versions discard the error of connecting a table-valued function.
      const bool is_discarded =
          sqlite3_libversion_number() < 3'040'000 && text.starts_with("no such table");
      CHECK((text.contains(message) || error.code == SQLITE_TOOBIG || is_discarded));
    }
  }
  for (std::size_t i = 0; i < kFeatureWrites.size(); ++i) {
    const std::string write = kFeatureWrites[i].sql;
    const std::string state_query = kFeatureWrites[i].state_query;
    CAPTURE(write);
    const bool is_written = db.query_error_message(write) == "no error";
    if (sqlite3_get_autocommit(db.handle()) == 0) db.run("ROLLBACK");
    Database unlimited(directory.path("db"));
    if (!is_written) {
      CHECK(query_sorted_lines(unlimited, state_query) == get_expected_results().states_before[i]);
      unlimited.run(write);
    }
    CHECK(query_sorted_lines(unlimited, state_query) == get_expected_results().states_after[i]);
  }
}

}  // namespace
}  // namespace hopper::test
