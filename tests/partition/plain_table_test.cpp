// Random queries give the same rows on a window_partition table as on an ordinary table that holds
// the result of the matching OVER query.

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

const Row kValues{{},  2,   2.0,  "2",  "02", "2.0", 2.5, "2.5",    7,
                  "a", "A", "a ", "bc", "ÿ",  "ā",   "",  Blob{"a"}};

/// Before 3.38, SQLite itself compares a virtual table's column with each value of an IN, and
/// ignores the affinity of a subquery and any COLLATE clause.
bool supports_value_lists() { return sqlite3_libversion_number() >= 3'038'000; }

std::string choose_type(Random& random) {
  return std::format("{} COLLATE {}", random.one_of({"", "TEXT", "TEXT", "INTEGER", "REAL"}),
                     random.one_of({"BINARY", "BINARY", "NOCASE", "RTRIM", "by_length"}));
}

/// Creates the table `report`, the ordinary table `expected` and the table `probes` for joins.
/// Returns the SQL.
std::string create_tables(Database& db, Random& random) {
  const auto by_length = [](void*, int a, const void*, int b, const void*) { return a - b; };
  sqlite3_create_collation(db.handle(), "by_length", SQLITE_UTF8, nullptr, by_length);
  const std::string columns = std::format("a {}, b {}, c {}, x REAL", choose_type(random),
                                          choose_type(random), choose_type(random));
  const std::string tables = std::format(
      R"(PRAGMA encoding = '{}'; PRAGMA automatic_index = OFF;
         CREATE TABLE t(id INTEGER PRIMARY KEY, {}) {}; {};
         CREATE VIEW v AS SELECT * FROM t;
         CREATE TABLE probes(n INTEGER, s TEXT, u, i TEXT COLLATE NOCASE);)",
      random.one_of({"UTF-8", "UTF-8", "UTF-16le"}), columns,
      random.one_of({"", "", "WITHOUT ROWID"}),
      random.one_of({"", "CREATE INDEX i ON t(a, x)", "CREATE INDEX i ON t(a, b, c DESC)",
                     "CREATE INDEX i ON t(a, c); CREATE INDEX j ON t(b, x DESC)"}));
  db.run(tables);
  Rows rows;
  for (int id = 0; id < 80; ++id) {
    rows.push_back({id, random.one_of(kValues), random.one_of<Cell>({2, "2", "a", "A", {}}),
                    random.one_of(kValues), random.one_of<Cell>({1, 2, 2.5, 7, {}})});
  }
  db.insert("t", rows);
  for (const Cell& value : kValues) db.run("INSERT INTO probes VALUES (?1, ?1, ?1, ?1)", {value});

  const bool has_two_keys = random.chance(0.5);
  const std::string reports = std::format(
      R"(CREATE VIRTUAL TABLE report USING window_partition({}, '{}', 'x,count:max');
         CREATE TABLE expected(id INTEGER, {}, x_count INTEGER, x_max REAL);
         INSERT INTO expected SELECT *, count(*) OVER w, max(x) OVER w FROM t NOT INDEXED
                              WINDOW w AS (PARTITION BY {});)",
      random.one_of({"t", "v"}), has_two_keys ? "a:b" : "a", columns, has_two_keys ? "a, b" : "a");
  db.run(reports);
  return tables + reports;
}

/// Generates queries over the table `@`.
class QueryGenerator {
 public:
  explicit QueryGenerator(Random& random) : random_(random) {}

  std::string generate_query() {
    const std::string columns = random_.one_of({"r.id", "r.id, r.x_max", "r.a, r.x_count", "r.c"});
    switch (random_.between(0, 5)) {
      case 0:
        return std::format("SELECT {} FROM @ AS r WHERE {}", columns, generate_filter(""));
      case 1:
        return std::format(
            "SELECT o.rowid, (SELECT total(r.id) FROM @ AS r WHERE {}) FROM probes o",
            generate_filter("o"));
      case 2:
        return std::format("SELECT q.id, {} FROM @ AS q {} @ AS r ON {} AND q.id < 9", columns,
                           choose_join(), generate_filter("q"));
      default:
        return std::format("SELECT o.rowid, {} FROM probes AS o {} @ AS r ON {}", columns,
                           choose_join(), generate_filter("o"));
    }
  }

 private:
  std::string choose_join() {
    if (sqlite3_libversion_number() >= 3'039'000 && random_.chance(0.2)) return "FULL JOIN";
    return random_.one_of({"JOIN", "CROSS JOIN", "LEFT JOIN"});
  }

  std::string choose_column() {
    return random_.one_of({"a", "a", "a", "b", "b", "c", "id", "x", "x_max", "x_count"});
  }

  std::string choose_collation() {
    return random_.one_of({"", "", "", "", "", " COLLATE NOCASE", " COLLATE BINARY"});
  }

  std::string generate_operand(const std::string& outer) {
    if (outer == "q") return "q." + choose_column();
    if (outer == "o" && random_.chance(0.8)) {
      return random_.one_of({"o.n", "o.s", "o.u", "o.i", "+o.n", "CAST(o.u AS TEXT)"});
    }
    return random_.one_of(
        {"2", "2.0", "'2'", "'02'", "2.5", "'a'", "'A'", "'xy'", "NULL", "x'61'"});
  }

  std::string generate_condition(const std::string& outer) {
    const std::string column = "r." + choose_column();
    const std::string operand = generate_operand(outer);
    switch (random_.between(supports_value_lists() ? 0 : 1, 5)) {
      case 0:
        return std::format("{} IN (SELECT {}{} FROM probes WHERE rowid % {} = 0)", column,
                           random_.one_of({"n", "s", "u", "i"}), choose_collation(),
                           random_.between(1, 5));
      case 1:
        return std::format("{} IN ({}, {})", column, operand, generate_operand(outer));
      case 2:
        return std::format("{} = {}", operand, column);
      default:
        return std::format("{} {} {}{}", column, random_.one_of({"=", "=", "IS"}), operand,
                           choose_collation());
    }
  }

  std::string generate_filter(const std::string& outer) {
    std::string filter = generate_condition(outer);
    while (random_.chance(0.45)) {
      // SQLite may rewrite an OR as an IN.
      const bool allows_or = supports_value_lists() || !filter.contains("COLLATE");
      filter += allows_or && random_.chance(0.5) ? " OR " : " AND ";
      filter += generate_condition(outer);
    }
    return "(" + filter + ")";
  }

  Random& random_;
};

std::vector<std::string> query_sorted_rows(Database& db, std::string query,
                                           const std::string& table) {
  for (auto at = query.find('@'); at != std::string::npos; at = query.find('@')) {
    query.replace(at, 1, table);
  }
  std::vector<std::string> lines;
  for (const Row& row : db.run(query)) {
    std::string& line = lines.emplace_back();
    for (const Cell& cell : row) line += cell.to_string() + "|";
  }
  std::ranges::sort(lines);
  return lines;
}

TEST_CASE("a random query gives the rows that it gives on an ordinary table") {
  const int seed = GENERATE(range(0, 60));
  Random random(seed);
  Database db;
  const std::string schema = create_tables(db, random);
  QueryGenerator generator(random);
  std::size_t row_count = 0;
  for (int i = 0; i < 25; ++i) {
    const std::string query = generator.generate_query();
    CAPTURE(seed, schema, query);
    const std::vector<std::string> expected = query_sorted_rows(db, query, "expected");
    REQUIRE(query_sorted_rows(db, query, "report") == expected);
    row_count += expected.size();
  }
  CHECK(row_count > 200);
}

TEST_CASE("an IN that SQLite would check without its subquery's affinity is an error") {
  Database db;
  db.run(
      R"(CREATE TABLE t(a TEXT, b TEXT); INSERT INTO t VALUES ('02', '1'), ('2', '1'), ('3', '1');
            CREATE TABLE pairs(m INTEGER, n INTEGER); INSERT INTO pairs VALUES (2, 1), (3, 1);
            CREATE VIRTUAL TABLE report USING window_partition(t, 'a:b', 'b,count'))");
  const std::string list = supports_value_lists() ? "m, n" : "m";
  const auto format_query = [&list](const std::string& a, const std::string& condition) {
    return std::format("SELECT a FROM report WHERE ({}{}) IN (SELECT {} FROM pairs WHERE {})", a,
                       supports_value_lists() ? ", b" : "", list, condition);
  };
  CHECK(db.query_text(format_query("a", "m = 3")) == "3");
  CHECK_THAT(db.query_error_message(format_query("a", "m = 2")),
             contains_substring("the text '02'") && contains_substring("write +\"a\""));
  CHECK(db.query_text(format_query("+\"a\"", "m = 2")) == "02; 2");
  CHECK(db.query_text("SELECT a FROM report WHERE a = 2") == "2");
}

TEST_CASE("a rowid identifies the same row in every query") {
  const int seed = GENERATE(range(100, 120));
  Random random(seed);
  Database db;
  const std::string schema = create_tables(db, random);
  CAPTURE(seed, schema);
  db.run("CREATE TABLE rowids AS SELECT rowid AS number, id FROM report");
  CHECK(db.query_value("SELECT count(DISTINCT number) FROM rowids") == 80);
  for (const std::string join : {"probes CROSS JOIN report r ON a = s", "report r WHERE b = 'a'",
                                 "probes CROSS JOIN report r ON a = s AND c = u",
                                 "rowids CROSS JOIN report r ON r.rowid = number"}) {
    CAPTURE(join);
    const Rows rows = db.run("SELECT r.rowid, r.id FROM " + join);
    for (const Row& row : rows) {
      REQUIRE(db.query_value("SELECT id FROM rowids WHERE number = ?1", {row[0]}) == row[1]);
    }
  }
  CHECK(db.query_value("SELECT count(*) FROM rowids CROSS JOIN report r ON r.rowid = number") ==
        80);
}

}  // namespace
}  // namespace hopper::test
