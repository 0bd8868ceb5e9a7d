// The rows and columns of a window_partition table.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

Database create_sales_report(const std::string& arguments) {
  Database db;
  db.run(R"(CREATE TABLE sales(name TEXT, dealer INTEGER, amount, units);
            INSERT INTO sales VALUES ('c', 2, '5', 1), ('a', 1, 1, NULL), ('b', 1, 2.5, 'n/a');
            CREATE VIRTUAL TABLE report USING window_partition()" +
         arguments + ")");
  return db;
}

TEST_CASE("a report has the source's columns, their copies, and the results") {
  Database db = create_sales_report("sales, dealer, 'amount,average:sum'");
  CHECK(db.query_text("SELECT group_concat(name, ' ') FROM pragma_table_info('report')") ==
        "name dealer amount units name_new dealer_new amount_new units_new value");
  CHECK(db.query_text("SELECT name, amount, amount_new, value, amount_sum FROM report") ==
        "a|1|1.0|1.75,3.5|3.5; b|2.5|2.5|1.75,3.5|3.5; c|5|5.0|5.0,5.0|5.0");
}

TEST_CASE("value lists the results field by field, with the separator asked for") {
  const auto query_values = [](const std::string& arguments) {
    return create_sales_report(arguments).query_text("SELECT DISTINCT value FROM report");
  };
  CHECK(query_values("sales, dealer, ' Amount : UNITS , Count : std dev : MAX ,/'") ==
        "2/1.0606601717798212/2.5/2//; 1//5.0/1//1.0");
  CHECK(query_values("\"SALES\", '', 'amount,min:p50:mad,, '") == "1.0, 2.5, 1.5");
  CHECK(query_values("sales, '', 'amount,min:max,'") == "1.0,5.0");
  CHECK(query_values("main.sales, 'dealer:name', 'name,count'") == "1");
}

TEST_CASE("a source column named value keeps its name and content") {
  Database db;
  db.run(R"(CREATE TABLE t(Value, value_sum); INSERT INTO t VALUES (1e20, 'mine');
            CREATE VIRTUAL TABLE report USING window_partition(t, '', 'value,sum'))");
  CHECK(db.query_text("SELECT * FROM report") == "1e+20|mine|1e+20|mine|1.0e+20");
  CHECK(db.query_text("SELECT value, value_results FROM report") == "1e+20|1.0e+20");
}

TEST_CASE("a quoted field keeps its spaces in the names of its results") {
  Database db;
  db.run(R"(CREATE TABLE t(x, " x "); INSERT INTO t VALUES (1, 2);
            CREATE VIRTUAL TABLE report USING window_partition(t, '', 'x:" x ",sum'))");
  CHECK(db.query_text(R"(SELECT report.x_sum, report." x _sum" FROM report)") == "1.0|2.0");
}

TEST_CASE("each statistic of one input is an operation, with the bits of its SQL function") {
  const std::string operation = GENERATE("mode", "skewness", "kurtosis", "variance", "var_pop",
                                         "mad", "percentile_sketch", "distinct_sketch");
  const std::string x = GENERATE("i * i % 11", "i % 7 / 3.0", "(1 << 60) + i * i % 11");
  CAPTURE(operation, x);
  Database db;
  db.run(std::format(
      R"(CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300)
         SELECT min(i / 2, 4) AS k, CASE WHEN i % 13 THEN {} END AS x FROM n;
         CREATE VIRTUAL TABLE report USING window_partition(t, k, 'x,count:{}:sum'))",
      x, operation));
  CHECK(db.run(std::format("SELECT k, x_{} FROM report GROUP BY k", operation)) ==
        db.run(std::format("SELECT k, {}(x) FROM t GROUP BY k", operation)));
}

TEST_CASE("mode takes a field of any type") {
  Database db = create_sales_report("sales, dealer, 'name:units,mode:count'");
  CHECK(db.query_text("SELECT name_new, name_mode, value FROM report") ==
        "a|a|a,2,n/a,2; b|a|a,2,n/a,2; c|c|c,1,1,1");
  CHECK(db.query_text("SELECT name FROM report WHERE units_mode = 1") == "c");
}

TEST_CASE("count_values skips NULL markers") {
  CHECK(create_sales_report("sales, '', 'units,count_values:count'")
            .query_text("SELECT DISTINCT value FROM report") == "1,3");
}

TEST_CASE("a source view's expressions keep their affinities and collations") {
  Database db;
  db.run(R"(CREATE TABLE t(k, name); INSERT INTO t VALUES (2, 'a'), ('3', 'A');
            CREATE VIEW v AS SELECT CAST(k AS TEXT) AS s, CAST(k AS INTEGER) AS n,
                                    CAST(k AS REAL) AS r, k, name COLLATE NOCASE AS name FROM t;
            CREATE VIRTUAL TABLE report USING window_partition(v, name, 'n,sum'))");
  CHECK(db.query_text("SELECT s = 2, n = '2', r = '2', k = '2', name = 'A', n_sum FROM report") ==
        "1|1|1|0|1|5.0; 0|0|0|0|1|5.0");
}

TEST_CASE("a source with too many columns is an error that gives the maximum") {
  Database db;
  const auto list_columns = [](int count) {
    std::string columns = "c1";
    for (int i = 2; i <= count; ++i) columns += std::format(", c{}", i);
    return columns;
  };
  db.run(std::format("CREATE TABLE t({}); INSERT INTO t(c1) VALUES (5)", list_columns(1100)));
  sqlite3_limit(db.handle(), SQLITE_LIMIT_COLUMN, 2000);
  CHECK_THAT(
      db.query_error_message("CREATE VIRTUAL TABLE p USING window_partition(t, '', 'c1,sum')"),
      contains_substring("the source has 1100 columns") &&
          contains_substring("a view of at most 999 columns"));
  db.run(std::format("CREATE VIEW v AS SELECT {} FROM t", list_columns(999)));
  db.run("CREATE VIRTUAL TABLE p USING window_partition(v, '', 'c1,sum')");
  CHECK(db.query_text("SELECT c999, c1_sum FROM p") == "NULL|5.0");
}

TEST_CASE("a report gives the bits, groups and order of the matching OVER query") {
  const int seed = GENERATE(range(0, 48));
  Random random(seed);
  const std::string type =
      random.one_of({"", "TEXT", "INTEGER", "COLLATE NOCASE", "TEXT COLLATE RTRIM"});
  const std::string index =
      random.one_of({"", "CREATE INDEX i ON t(a, x)", "CREATE INDEX i ON t(b)"});
  const std::string source = random.one_of({"t", "v"});
  const std::string encoding = random.one_of({"UTF-8", "UTF-8", "UTF-16le"});
  const bool has_two_keys = random.chance(0.5);
  CAPTURE(seed, type, index, source, encoding, has_two_keys);

  Database db;
  db.run("PRAGMA encoding = '" + encoding + "'; CREATE TABLE t(id INTEGER PRIMARY KEY, a " + type +
         ", b, x); CREATE VIEW v AS SELECT * FROM t;" + index);
  const Row keys{{}, 2, 2.0, "2", "02", 2.5, "a", "A", "a ", "ÿ", "ā", Blob{"a"}};
  Rows rows;
  for (int id = 0; id < 400; ++id) {
    rows.push_back({id, random.one_of(keys), random.one_of<Cell>({1, "b", {}}),
                    random.one_of<Cell>({random.fraction(),
                                         random.fraction() * 1e9,
                                         {},
                                         random.between(INT64_MAX / 2, INT64_MAX)})});
  }
  db.insert("t", rows);
  const std::string groups = has_two_keys ? "a, b" : "a";
  db.run("CREATE VIRTUAL TABLE report USING window_partition(" + source +
         (has_two_keys ? ", 'a:b'" : ", a") + ", 'x,count:min:median:stddev:stddevpop:mad:p90');" +
         R"(CREATE VIEW expected AS
            SELECT id, a, b, count(*) OVER w, min(x + 0.0) OVER w, median(x) OVER w, stddev(x) OVER w,
                   stddevpop(x) OVER w, mad(x) OVER w, percentile(x, 90) OVER w
            FROM t WINDOW w AS (PARTITION BY )" +
         groups + ")");
  const std::string report = R"((SELECT id, a, b, x_count, x_min, x_median, x_stddev, x_stddevpop,
                                        x_mad, x_p90 FROM report))";
  if (source == "t") {
    REQUIRE(db.run("SELECT * FROM " + report) ==
            db.run("SELECT * FROM expected ORDER BY " + groups + ", id"));
  }

  // Asked for in its own order, it needs no sort; any order must be the one that SQLite gives.
  CHECK_THAT(db.query_text("EXPLAIN QUERY PLAN SELECT * FROM report ORDER BY " + groups),
             !contains_substring("B-TREE"));
  for (const std::string& order : std::vector<std::string>{
           groups, "a", "b", "a DESC", "a, id DESC", "a COLLATE BINARY", "a COLLATE NOCASE"}) {
    for (const std::string where : {"", " WHERE b = 1", " WHERE b IN ('b', 1)"}) {
      CAPTURE(order, where);
      // Equal rows have equal ranks, whichever of them comes first.
      const std::string rank = "SELECT id, rank() OVER (ORDER BY " + order + ") AS r FROM ";
      REQUIRE(db.run("SELECT * FROM (" + rank + "report" + where + ") ORDER BY id") ==
              db.run("SELECT * FROM (" + rank + "t" + where + ") ORDER BY id"));
    }
  }
}

TEST_CASE("thousands of groups keep their own rows, in order") {
  const std::string type = GENERATE("INTEGER", "TEXT COLLATE NOCASE");
  Database db;
  db.run("CREATE TABLE t(k " + type + R"(, x);
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
         INSERT INTO t SELECT i * i % 9973, i FROM n;
         CREATE VIRTUAL TABLE report USING window_partition(t, k, 'x,median'))");
  const bool is_equal = db.run("SELECT k, x, x_median FROM report") ==
                        db.run("SELECT k, x, median(x) OVER (PARTITION BY k) FROM t ORDER BY k, x");
  CHECK(is_equal);
}

TEST_CASE("groups form under the application's own collation") {
  Database db;
  const auto by_length = [](void*, int a, const void*, int b, const void*) { return a - b; };
  sqlite3_create_collation(db.handle(), "length", SQLITE_UTF8, nullptr, by_length);
  db.run(
      R"(CREATE TABLE t(k COLLATE length, x); INSERT INTO t VALUES ('aa', 1), ('z', 2), ('bb', 4);
            CREATE VIRTUAL TABLE report USING window_partition(t, k, 'x,sum'))");
  CHECK(db.query_text("SELECT k, value FROM report") == "z|2.0; aa|5.0; bb|5.0");
  CHECK(db.query_text("SELECT k FROM report WHERE k = 'xx'") == "aa; bb");
  db.run("CREATE TABLE copy AS SELECT x FROM report WHERE k = 'xx'");
  CHECK(db.query_text("SELECT * FROM copy") == "1; 4");
}

TEST_CASE("a report is read-only") {
  CHECK_THAT(
      create_sales_report("sales, dealer, 'amount,sum'").query_error_message("DELETE FROM report"),
      contains_substring("may not be modified"));
}

TEST_CASE("rows beyond the memory limit go through a temporary file") {
  Database db;
  db.run(
      R"(CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
            SELECT i, i % 2 AS k, zeroblob(100000) AS padding FROM n;
            CREATE VIRTUAL TABLE report USING window_partition(v, k, 'i,sum'))");
  CHECK(db.query_text("SELECT k, i_sum, sum(length(padding)), max(i) FROM report GROUP BY k") ==
        "0|2251500.0|150000000|3000; 1|2250000.0|150000000|2999");
  CHECK(db.query_text(R"(SELECT i, length(padding) FROM (VALUES (1), (2), (1500), (3000))
                         CROSS JOIN report ON i = column1)") ==
        "1|100000; 2|100000; 1500|100000; 3000|100000");
}

TEST_CASE("wrong arguments of window_partition are named") {
  CHECK_THROWS_WITH(create_sales_report("sales, dealer, amount, sum"),
                    contains_substring("3 arguments, not 4"));
  CHECK_THROWS_WITH(create_sales_report("sale, dealer, 'amount,sum'"),
                    contains_substring("no such table or view: 'sale'"));
  CHECK_THROWS_WITH(create_sales_report("sales, deeler, 'amount,sum'"),
                    contains_substring("no column 'deeler'") && contains_substring("'dealer'"));
  CHECK_THROWS_WITH(create_sales_report("sales, dealer, '[amount,sum'"),
                    contains_substring("no column '[amount'"));
  CHECK_THROWS_WITH(create_sales_report("sales, dealer, 'amount'"),
                    contains_substring("names no operation"));
  for (const std::string name : {"first", "increase", "rate", "rolling_rank", "corr", "total"}) {
    CHECK_THROWS_WITH(
        create_sales_report("sales, dealer, 'amount," + name + "'"),
        contains_substring("'" + name + "' is not a statistic") && contains_substring("skewness"));
  }
  CHECK_THROWS_WITH(create_sales_report("sales, dealer, 'amount,average,sum'"),
                    contains_substring("names an operation"));
  CHECK_THROWS_WITH(create_sales_report("sales, dealer, 'amount,sum:sum'"),
                    contains_substring("two columns"));
  CHECK_THAT(create_sales_report("sales, dealer, 'name,sum'")
                 .query_error_message("SELECT value FROM report"),
             contains_substring("window_partition: name 'a' is not a number"));
}

}  // namespace
}  // namespace hopper::test
