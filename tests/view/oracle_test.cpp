// Random views, under random conditions and indexes, against hopping() with GROUP BY and against
// OVER.

#include <format>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"

namespace hopper::test {
namespace {

constexpr std::int64_t kFirstSecond = 1'714'521'600;
constexpr std::int64_t kHour = 3600;

struct Scenario {
  bool has_text_times = false;
  std::string keys;      ///< Without parentheses. Empty if there are none.
  std::string key_list;  ///< The same, normalized and with a trailing comma.
  std::string where;
  std::string options;
};

std::string format_random_time(Random& random, bool is_text, bool has_mixed_spellings) {
  const std::int64_t second = kFirstSecond + random.between(0, 400) * kHour / 2;
  if (random.chance(0.03)) return random.one_of({"NULL", "''"});
  if (!is_text) {
    if (has_mixed_spellings && random.chance(0.1)) return std::format("' {}'", second);
    return std::format("{}{}", second, random.chance(0.1) ? ".25" : "");
  }
  const char* format =
      !has_mixed_spellings || random.chance(0.8)
          ? random.one_of({"'%Y-%m-%d %H:%M:%S', {}", "'%Y-%m-%dT%H:%M+13:00', {} + 46800",
                           "'%Y-%m-%d %H:%M-11:00', {} - 39600"})
          : random.one_of({"'%Y%m%dT%H%M%SZ', {}", "'%d.%m.%Y %H:%M', {}"});
  return std::format("strftime({}, 'unixepoch')",
                     std::vformat(format, std::make_format_args(second)));
}

Scenario create_random_source(Database& db, Random& random) {
  Scenario scenario;
  scenario.has_text_times = random.chance(0.5);
  db.run(std::format("CREATE TABLE t(id INTEGER PRIMARY KEY, ts {}, a {}, b {}, x, u {}){}",
                     random.one_of({"", "NUMERIC", "TEXT"}),
                     random.one_of({"", "TEXT", "TEXT COLLATE NOCASE"}),
                     random.one_of({"", "INTEGER", "TEXT"}), random.one_of({"", "COLLATE NOCASE"}),
                     random.chance(0.2) ? " WITHOUT ROWID" : ""));
  const bool has_mixed_spellings = random.chance(0.3);
  std::string rows;
  for (std::int64_t id = random.between(1, 80); id > 0; --id) {
    rows += std::format(
        "{}({}, {}, {}, {}, {}, {})", rows.empty() ? "" : ", ", id,
        format_random_time(random, scenario.has_text_times, has_mixed_spellings),
        random.one_of({"'p'", "'P'", "'q'", "NULL"}), random.one_of({"1", "2", "'2'", "'02'"}),
        random.chance(0.1) ? "NULL" : std::format("{} / 4.0", random.between(-40, 40)),
        random.one_of({"'a'", "'A'", "1", "1.0", "NULL", "x'00'"}));
  }
  db.run("INSERT INTO t VALUES " + rows);
  for (const char* columns : {"ts", "a, ts DESC, x", "b", "x, ts, a, b, u"}) {
    if (random.chance(0.4)) db.run(std::format("CREATE INDEX \"{0}\" ON t({0})", columns));
  }
  scenario.keys = random.one_of({"", "a", "b", "a, b"});
  if (scenario.keys.contains('a')) scenario.key_list += "lower(a), ";
  if (scenario.keys.contains('b')) scenario.key_list += "b, ";
  scenario.where = random.one_of({"1", "x > -5", "id % 3"});
  if (!scenario.keys.empty()) scenario.options += std::format(", group_by({})", scenario.keys);
  scenario.options += std::format(", where({})", scenario.where);
  if (db.query_value("SELECT sql NOT LIKE '%WITHOUT%' FROM sqlite_master WHERE name = 't'") == 1 &&
      random.chance(0.3)) {
    scenario.options += ", columnstore=on";
  }
  return scenario;
}

std::string format_key_condition(Random& random, const Scenario& scenario) {
  if (scenario.keys.contains('a') && random.chance(0.5)) {
    return random.one_of(
        {"a = 'p'", "a IS NULL", "a IN ('P', 'q')", "a = 'P' COLLATE NOCASE", "a IS 'q'"});
  }
  if (!scenario.keys.contains('b')) return "1";
  return random.one_of(
      {"b = 2", "b = '2'", "b IN (1, 2)", "b = (SELECT CAST(2 AS INTEGER))", "b = 3"});
}

std::string format_bound_condition(Random& random, const Scenario& scenario) {
  const std::int64_t second = kFirstSecond + random.between(0, 200) * kHour;
  const char* op = random.one_of({"=", "<", "<=", ">", ">=", "<>"});
  if (random.chance(0.5)) {
    return std::format("{} {} {}", random.one_of({"start_epoch", "end_epoch"}), op,
                       random.chance(0.2) ? std::format("'{}'", second) : std::to_string(second));
  }
  return std::format("{} {} {}", random.one_of({"window_start", "window_end"}), op,
                     scenario.has_text_times ? std::format("datetime({}, 'unixepoch')", second)
                                             : std::to_string(second));
}

TEST_CASE("a view on a grid has the rows of hopping() and GROUP BY") {
  Random random(GENERATE(range(1, 81)));
  Database db;
  const Scenario scenario = create_random_source(db, random);
  const auto [kind, arguments] = random.one_of<std::pair<const char*, const char*>>(
      {{"hopping", "'6h', '2h'"},
       {"hopping", "'5h', '3h', 'closed=right'"},
       {"tumbling", "'7h'"},
       {"cumulative", "'12h', '4h'"},
       {"hopping", "'9h', '3h', 'from=2024-05-03', 'to=2024-05-07'"}});
  db.run(std::format(R"(
      CREATE VIRTUAL TABLE v USING {0}_view(t, ts, {1}{2}, count(*) AS n, median(x) AS m,
        stddev(x * 2) AS s, count(DISTINCT u) AS d, max(x) FILTER (WHERE id % 2) AS f, last(id) AS l))",
                     kind, arguments, scenario.options));
  // OFFSET keeps SQLite from moving the outer conditions into the subquery.
  const std::string keys = scenario.keys.empty() ? "" : scenario.keys + ", ";
  const std::string oracle = std::format(R"(
      (SELECT {0}window_start, window_end, start_epoch, end_epoch, count(*) AS n, median(x) AS m,
              stddev(x * 2) AS s, count(DISTINCT u) AS d, max(x) FILTER (WHERE id % 2) AS f,
              max(CAST(epoch(ts) * 4 AS INTEGER) * 100 + id) % 100 AS l
       FROM t, {1}(ts, {2}) WHERE {3} GROUP BY {0}start_epoch, end_epoch LIMIT -1 OFFSET 0))",
                                         keys, kind, arguments, scenario.where);
  for (int round = 0; round < 8; ++round) {
    const std::string condition =
        round == 0
            ? "1"
            : std::format("({} {} {}) AND {}", format_bound_condition(random, scenario),
                          random.one_of({"AND", "OR"}), format_bound_condition(random, scenario),
                          format_key_condition(random, scenario));
    const auto query = [&](const std::string& table) {
      return db.query_text(
          std::format("SELECT {}window_start, window_end, n, m, s, d, f, l FROM {} WHERE {} ORDER "
                      "BY {}start_epoch, end_epoch",
                      scenario.key_list, table, condition, keys));
    };
    CAPTURE(kind, arguments, scenario.options, condition,
            db.query_text("SELECT sql FROM sqlite_master"));
    REQUIRE(query("v") == query(oracle));
  }
}

TEST_CASE("a rolling view has the rows of OVER") {
  Random random(GENERATE(range(1, 51)));
  Database db;
  const Scenario scenario = create_random_source(db, random);
  const auto [frame, window] = random.one_of<std::pair<const char*, const char*>>(
      {{"'4 rows'", ", id ROWS 3 PRECEDING"},
       {"'3 rows', closed=left", ", id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING"},
       {"'4 rows', align=center", ", id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING"},
       {"'20h', closed=both", " RANGE 72000 PRECEDING"},
       {"unbounded", ""}});
  db.run(std::format(
      "CREATE VIRTUAL TABLE v USING rolling_view(t, ts, {}{}, count(*) AS n, sum(x) AS s)", frame,
      scenario.options));
  const std::string oracle = std::format(
      "(SELECT *, count(*) OVER w AS n, sum(x) OVER w AS s FROM t WHERE {} AND epoch(ts) IS NOT "
      "NULL "
      "WINDOW w AS ({} ORDER BY epoch(ts){}) LIMIT -1 OFFSET 0)",
      scenario.where, scenario.keys.empty() ? "" : "PARTITION BY " + scenario.keys, window);
  for (int round = 0; round < 6; ++round) {
    const std::string condition = std::format(
        "{} {} ts {} {}", format_key_condition(random, scenario), random.one_of({"AND", "OR"}),
        random.one_of({"<", ">=", "="}), kFirstSecond + random.between(0, 200) * kHour);
    const auto query = [&](const std::string& table) {
      return db.query_text(std::format("SELECT * FROM {} WHERE {} ORDER BY id", table, condition));
    };
    CAPTURE(frame, scenario.options, condition, db.query_text("SELECT sql FROM sqlite_master"));
    REQUIRE(query("v") == query(oracle));
  }
}

TEST_CASE("conditions and joins select the rows that they select from a copy of the view") {
  Random random(GENERATE(range(1, 51)));
  Database db;
  const Scenario scenario = create_random_source(db, random);
  const char* module = random.one_of(
      {"session_view(t, ts, '4h'", "tumbling_view(t, ts, '9h', empty=keep",
       "hopping_view(t, ts, '4h', '2h', rate(id) AS r, sum(x) OVER '1d' OFFSET '6h' AS o"});
  db.run(std::format("CREATE VIRTUAL TABLE v USING {}{}, count(*) AS n, first(id) AS f)", module,
                     scenario.options));
  const std::string keys = scenario.keys.empty() ? "" : scenario.keys + ", ";
  const std::string copy = "(SELECT *, start_epoch, end_epoch FROM v LIMIT -1 OFFSET 0)";
  const std::string columns =
      std::format("{}start_epoch, end_epoch, n, f{}", scenario.key_list,
                  std::string_view(module).contains("rate") ? ", r, o" : "");
  for (int round = 0; round < 6; ++round) {
    const std::string condition = std::format("{} AND {}", format_bound_condition(random, scenario),
                                              format_key_condition(random, scenario));
    const char* join = random.one_of(
        {"start_epoch <= at AND end_epoch > at", "f = i", "end_epoch = at", "n = i % 3"});
    const auto query = [&](const std::string& table) {
      return db.query_text(std::format("SELECT {} FROM {} WHERE {} ORDER BY {}start_epoch", columns,
                                       table, condition, keys)) +
             db.query_text(std::format("SELECT i, {0} FROM (SELECT id AS i, epoch(ts) AS at FROM t "
                                       "LIMIT 25) LEFT JOIN {1} ON {2} AND {3} "
                                       "ORDER BY i, {4}start_epoch",
                                       columns, table, join, condition, keys));
    };
    CAPTURE(module, scenario.options, condition, join,
            db.query_text("SELECT sql FROM sqlite_master"));
    REQUIRE(query("v") == query(copy));
  }
}

}  // namespace
}  // namespace hopper::test
