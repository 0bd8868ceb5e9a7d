// A measure in a form that lacks it, or with an invalid parameter, is an error with a remedy.

#include <format>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

Database create_database() {
  Database db;
  db.run("CREATE TABLE t(k, ts, x); INSERT INTO t VALUES (1, 0, 8), (1, 10, 16), (1, 20, 32)");
  return db;
}

std::string format_view(const std::string& module, const std::string& measure) {
  return std::format("CREATE VIRTUAL TABLE v USING {}(t, ts, '1 hour', {} AS m)", module, measure);
}

TEST_CASE("in plain SQL, a measure of views shows a statement that works") {
  const std::string name =
      GENERATE("increase", "rate", "time_weighted_avg", "interpolate", "rolling_rank");
  const std::string clause = GENERATE("", " OVER (ORDER BY ts)");
  Database db = create_database();
  const std::string message =
      db.query_error_message(std::format("SELECT {}(x){} FROM t", name, clause));
  REQUIRE_THAT(message, contains_substring("CREATE VIRTUAL TABLE report"));
  db.run("CREATE TABLE source AS SELECT ts AS time, x FROM t");
  db.run(message.substr(message.find("CREATE")));
  CHECK(db.query_value(std::format("SELECT min(x_{}) > 0 FROM report", name)) == 1);
}

TEST_CASE("an application's function keeps the name of a measure of views") {
  Database db = Database::bare();
  const auto return_seven = [](sqlite3_context* context, int, sqlite3_value**) {
    sqlite3_result_int(context, 7);
  };
  REQUIRE(sqlite3_create_function(db.handle(), "rate", GENERATE(-1, 1), SQLITE_UTF8, nullptr,
                                  return_seven, nullptr, nullptr) == SQLITE_OK);
  db.load_hopper();
  CHECK(db.query_value("SELECT rate(1)") == 7);
}

TEST_CASE("outside a rolling view, a rolling measure offers one") {
  const std::string measure = GENERATE("lag(x)", "rolling_rank(x)", "ewma(x, 'alpha=0.5')");
  Database db = create_database();
  for (const std::string& statement :
       {format_view("tumbling_view", measure), format_view("session_view", measure),
        std::format("CREATE VIRTUAL TABLE v USING tumbling_stream(10, {} AS m)", measure)}) {
    CHECK_THAT(db.query_error_message(statement), contains_substring("rolling_view"));
  }
  db.run(format_view("rolling_view", measure));
  CHECK(db.query_value("SELECT count(m) >= 2 FROM v") == 1);
}

TEST_CASE("in a stream or a partition, a measure that needs other events offers a view") {
  const std::string name = GENERATE("increase", "rate", "time_weighted_avg", "interpolate", "locf");
  Database db = create_database();
  for (const std::string& module : {std::format("tumbling_stream(10, {}(x))", name),
                                    std::format("window_partition(t, k, 'x,{}')", name)}) {
    CHECK_THAT(db.query_error_message("CREATE VIRTUAL TABLE v USING " + module),
               contains_substring("view"));
  }
}

TEST_CASE("an invalid parameter is an error at CREATE that names the value") {
  const auto [measure, expected_text] = GENERATE(table<std::string, std::string>(
      {{"ewma(x)", "'alpha=0.3'"},
       {"ewma(x, 0.3)", "the parameter 0.3 is not a decay"},
       {"ewma(x, 'alpha=0')", "alpha '0' is out of range"},
       {"ewma(x, 'alpha=1.5')", "alpha '1.5' is out of range"},
       {"ewma(x, 'half_life=0')", "half_life"},
       {"ewma(x, 'half_life=5 rows')", "set alpha="},
       {"ewma(x, 'half_life=1 month')", "use days"},
       {"lag(x, -1)", "-1"},
       {"lag(x, 1.5)", "1.5"},
       {"time_weighted_avg(x, 'cubic')", "unknown method 'cubic'"}}));
  CHECK_THAT(create_database().query_error_message(format_view("rolling_view", measure)),
             contains_substring(expected_text));
}

TEST_CASE("as a SQL function, ewma needs alpha and a frame that drops no rows") {
  Database db = create_database();
  CHECK_THAT(db.query_error_message("SELECT ewma(x, 'half_life=10s') OVER (ORDER BY ts) FROM t"),
             contains_substring("rolling_view"));
  const std::string query = "SELECT ewma(x, ' Alpha = 0.5 ') OVER (ORDER BY ts ROWS ";
  CHECK_THAT(db.query_error_message(query + "1 PRECEDING) FROM t"),
             contains_substring("UNBOUNDED PRECEDING"));
  CHECK(db.query_text(query + "UNBOUNDED PRECEDING) FROM t") == "8.0; 12.0; 22.0");
}

}  // namespace
}  // namespace hopper::test
