// How much of the source a statement reads, and which state of it the statement sees.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

constexpr int kRowCount = 6000;

/// A report whose source counts the rows that are read from it. Each group's `x_sum` is its size.
class CountingDatabase : public Database {
 public:
  explicit CountingDatabase(int group_count, bool is_indexed = true) {
    const auto count_read = [](sqlite3_context* context, int, sqlite3_value** values) {
      ++*static_cast<int*>(sqlite3_user_data(context));
      sqlite3_result_value(context, values[0]);
    };
    sqlite3_create_function(handle(), "counted", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                            &read_count_, count_read, nullptr, nullptr);
    run(std::format(
        R"(CREATE TABLE t(id INTEGER, k INTEGER, name TEXT COLLATE NOCASE, x); {};
           WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {})
           INSERT INTO t SELECT i, i % {}, 'row ' || i, 1 FROM n;
           CREATE VIEW v AS SELECT id, k, name, x, counted(x) AS unused FROM t;
           CREATE TABLE output(total);
           CREATE VIRTUAL TABLE report USING window_partition(v, k, 'x,sum'))",
        is_indexed ? "CREATE INDEX by_k ON t(k)" : "", kRowCount, group_count));
  }

  int count_source_reads(const std::string& sql) {
    read_count_ = 0;
    run(sql);
    return read_count_;
  }

  /// The instructions of one query itself, without those of nested statements.
  int count_instructions(const std::string& sql, const Cell& expected) {
    sqlite3_stmt* statement = nullptr;
    REQUIRE(sqlite3_prepare_v2(handle(), sql.c_str(), -1, &statement, nullptr) == SQLITE_OK);
    CHECK(sqlite3_step(statement) == SQLITE_ROW);
    CHECK(Cell(sqlite3_column_double(statement, 0)) == expected);
    const int count = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0);
    sqlite3_finalize(statement);
    return count;
  }

 private:
  int read_count_ = 0;
};

TEST_CASE("a lookup uses the source's index in any kind of statement") {
  const std::string sql =
      GENERATE("INSERT INTO output SELECT x_sum FROM report WHERE k = 5 LIMIT 1",
               "INSERT INTO output SELECT max(x_sum) FROM report WHERE k IN (5, '5', 6)",
               "INSERT INTO output SELECT max(x_sum) FROM (VALUES (5), (6)) CROSS JOIN report ON k "
               "= column1",
               "INSERT INTO t(k, x) SELECT k, x_sum FROM report AS r WHERE r.k = 5 LIMIT 1;"
               "INSERT INTO output SELECT x FROM t WHERE id IS NULL",
               "CREATE TABLE copy AS SELECT x_sum FROM report WHERE k = 5;"
               "INSERT INTO output SELECT max(x_sum) FROM copy",
               R"(CREATE TRIGGER log AFTER INSERT ON t BEGIN
           INSERT INTO output SELECT max(x_sum) FROM report WHERE k IN (NEW.k, NEW.k + 1); END;
         INSERT INTO t(k, x) VALUES (5, 0))",
               R"(CREATE TRIGGER fill AFTER INSERT ON t BEGIN
           UPDATE t SET name = (SELECT x_sum FROM report WHERE k = NEW.k) WHERE rowid = NEW.rowid;
         END;
         INSERT INTO t(k, x) VALUES (5, 0); INSERT INTO output SELECT name + 0 FROM t WHERE x = 0)");
  CAPTURE(sql);
  CountingDatabase db(100);
  const int read_count = db.count_source_reads(sql);
  CHECK(read_count >= 60);
  CHECK(read_count <= 200);
  CHECK(db.query_value("SELECT total FROM output") == 60.0);
}

TEST_CASE("repeated lookups read the source a bounded number of times") {
  const bool is_indexed = GENERATE(true, false);
  const int group_count = GENERATE(3, 3000);
  CountingDatabase db(group_count, is_indexed);
  CHECK(db.count_source_reads(
            "INSERT INTO output SELECT sum((SELECT x_sum FROM report WHERE k = t.k)) FROM t") <=
        2 * kRowCount + 10);
  CHECK(db.query_value("SELECT total FROM output") == 1.0 * kRowCount * kRowCount / group_count);
}

TEST_CASE("a join on any column is linear") {
  const bool is_indexed = GENERATE(true, false);
  const std::string join =
      GENERATE("t LEFT JOIN report r ON r.id = t.id", "t JOIN report r ON r.id_new = t.id",
               "t LEFT JOIN report r ON r.name = upper(t.name)",
               "t LEFT JOIN report r ON r.name = t.name COLLATE reversed",
               "t LEFT JOIN report r ON r.k = t.k AND r.id IS t.id",
               "t LEFT JOIN report r ON r.id IN (t.id, -1) AND r.x_sum = 2000",
               "t LEFT JOIN report r ON r.id = t.id OR r.name = t.name",
               "report q JOIN report r USING (id)", "report q JOIN report r ON r.rowid = q.rowid");
  CAPTURE(is_indexed, join);
  CountingDatabase db(3, is_indexed);
  const auto compare_reversed = [](void*, int a_size, const void* a, int b_size, const void* b) {
    return std::string_view(static_cast<const char*>(b), b_size)
        .compare({static_cast<const char*>(a), static_cast<std::size_t>(a_size)});
  };
  sqlite3_create_collation(db.handle(), "reversed", SQLITE_UTF8, nullptr, compare_reversed);
  CHECK(db.count_instructions("SELECT sum(r.x_sum) FROM " + join, 2000.0 * kRowCount) <
        100 * kRowCount);
}

TEST_CASE("all readers in a statement share one read of the source") {
  CountingDatabase db(100);
  CHECK(db.count_source_reads(R"(SELECT id FROM report UNION ALL SELECT name FROM report
                                 UNION ALL SELECT x_sum FROM report WHERE k = 1)") <=
        kRowCount + 1);
}

Database create_two_group_report(const std::string& source) {
  Database db;
  db.run(std::format(
      R"(PRAGMA foreign_keys = ON;
         CREATE TABLE parent(id INTEGER PRIMARY KEY, total); INSERT INTO parent(id) VALUES (1), (2);
         CREATE TABLE t(k INTEGER, x, y, owner REFERENCES parent ON DELETE CASCADE);
         CREATE INDEX by_k ON t(k); INSERT INTO t VALUES (1, 10, 7, 2), (2, 20, 8, 1);
         CREATE VIEW v AS SELECT * FROM t;
         CREATE VIRTUAL TABLE report USING window_partition({}, k, 'x:y,sum');
         CREATE VIEW totals AS SELECT k, x_sum FROM report;
         CREATE TABLE inbox(k, x); ATTACH ':memory:' AS other; CREATE TABLE other.remote(k, x))",
      source));
  return db;
}

TEST_CASE("a statement that writes the source sees one snapshot") {
  Database db = create_two_group_report(GENERATE("t", "v"));
  const std::string write = "BEGIN UPDATE t SET x = NEW.x WHERE k = NEW.k; END;";
  const std::string lookup = "(SELECT x_sum FROM report WHERE k = 3 - ";
  const std::string swap_values = GENERATE_COPY(
      "UPDATE t SET x = " + lookup + "t.k)",
      "UPDATE OR IGNORE main.\"T\" SET x = (SELECT x_sum FROM totals WHERE k = 3 - t.k)",
      "UPDATE t AS new SET x = (SELECT x_sum FROM report WHERE k = new.owner)",
      "WITH unused AS (SELECT 1) UPDATE t SET x = " + lookup + "t.k)",
      "CREATE TRIGGER w AFTER INSERT ON inbox BEGIN UPDATE t SET x = " + lookup +
          "t.k); END; INSERT INTO inbox VALUES (0, 0)",
      "INSERT INTO inbox(k) VALUES (1), (2); CREATE TRIGGER w AFTER UPDATE ON inbox " + write +
          "UPDATE inbox SET x = " + lookup + "inbox.k)",
      "INSERT INTO remote(k) VALUES (1), (2); CREATE TEMP TRIGGER w AFTER UPDATE ON remote " +
          write + "UPDATE remote SET x = " + lookup + "remote.k)");
  CAPTURE(swap_values);
  db.run(swap_values);
  CHECK(db.query_text("SELECT x FROM t ORDER BY k") == "20.0; 10.0");
}

TEST_CASE("a reader that starts after its statement's first write sees the same snapshot") {
  Database db = create_two_group_report(GENERATE("t", "v"));
  db.run(R"(INSERT INTO t(k, x, y) SELECT k, x_sum, 100 FROM report WHERE k = 1
                         UNION ALL SELECT k, y_sum, 100 FROM report WHERE k = 1)");
  CHECK(db.query_text("SELECT x FROM t WHERE y = 100") == "10.0; 7.0");
}

TEST_CASE("each step of a trigger sees the writes before it") {
  Database db = create_two_group_report(GENERATE("t", "v"));
  db.run(R"(CREATE TABLE output(total);
            CREATE TRIGGER log AFTER INSERT ON inbox BEGIN
              INSERT INTO output SELECT max(x_sum) FROM report WHERE k = NEW.k;
              INSERT INTO t(k, x) VALUES (NEW.k, NEW.x);
              INSERT INTO output SELECT max(x_sum) FROM report WHERE k = NEW.k;
            END;
            INSERT INTO inbox VALUES (1, 1), (1, 2))");
  CHECK(db.query_text("SELECT * FROM output") == "10.0; 11.0; 11.0; 13.0");
}

TEST_CASE("a statement sees the writes before it while an older one is still running") {
  Database db = create_two_group_report("t");
  sqlite3_stmt* older = nullptr;
  REQUIRE(sqlite3_prepare_v2(db.handle(), "SELECT x_sum FROM report", -1, &older, nullptr) == 0);
  CHECK(sqlite3_step(older) == SQLITE_ROW);
  CHECK(db.query_text("UPDATE t SET x = 1; SELECT x_sum FROM report") == "1.0; 1.0");
  CHECK(sqlite3_step(older) == SQLITE_ROW);
  CHECK(sqlite3_column_double(older, 0) == 20.0);
  sqlite3_finalize(older);
}

}  // namespace
}  // namespace hopper::test
