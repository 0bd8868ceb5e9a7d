// The basic measures in views of every kind, against the oracle and against SQLite's aggregates.

#include <algorithm>
#include <format>
#include <string>

#include "measure/exact.h"
#include "measure/samples.h"
#include "support/catch.h"

namespace hopper::test {
namespace {

/// A view `v` over `events(ts, k, x)`, and the SQL for the bounds of a row's frame: [start, end).
struct ViewKind {
  std::string module;
  std::string durations;
  std::string bounds = "window_start, window_end";
};

ViewKind choose_view_kind(Random& random) {
  const std::int64_t size = random.one_of({1, 3, 20, 70, 400});
  const std::int64_t overlap = random.one_of({2, 5, 30});
  switch (random.between(0, 5)) {
    case 0:
      return {"tumbling_view", std::format("{}", size)};
    case 1:
      return {"hopping_view", std::format("{}, {}", size * overlap + random.between(0, 1), size)};
    case 2:
      return {"hopping_view", std::format("{}, {}", size + 3, size)};
    case 3:
      return {"cumulative_view", std::format("{}, {}", size * overlap, size)};
    case 4:
      return {"rolling_view", std::format("{}", size), std::format("ts + 1 - {}, ts + 1", size)};
    default:
      return {"rolling_view", "unbounded", "0, ts + 1"};
  }
}

/// One event at each time, over three keys of different frequency.
void create_events(Database& db, Random& random, const Row& values) {
  db.run("DROP TABLE IF EXISTS v; DROP TABLE IF EXISTS events");
  db.run("CREATE TABLE events(ts INTEGER PRIMARY KEY, k, x)");
  Rows rows;
  for (const Cell& x : values) {
    rows.push_back({std::ssize(rows), random.chance(0.01) ? 0 : random.one_of({1, 1, 1, 2}), x});
  }
  db.insert("events", rows);
}

/// About `row_count` of the view's rows: the key, the bounds and the measures `m0`, `m1`, ….
Rows sample_view(Database& db, Random& random, const std::vector<std::string>& measures,
                 std::size_t row_count) {
  const ViewKind kind = choose_view_kind(random);
  std::string definitions;
  std::string columns;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    definitions += std::format(", {} AS m{}", measures[i], i);
    columns += std::format(", m{}", i);
  }
  db.run(std::format("CREATE VIRTUAL TABLE v USING {}(events, ts, {}, group_by(k){})", kind.module,
                     kind.durations, definitions));
  Rows rows = db.run(std::format("SELECT k, {}{} FROM v", kind.bounds, columns));
  REQUIRE(!rows.empty());
  std::ranges::shuffle(rows, random.engine());
  rows.resize(std::min(rows.size(), row_count));
  return rows;
}

constexpr std::string_view kFrameRows = "FROM events WHERE k = ?1 AND ts >= ?2 AND ts < ?3";

Rows query_frame(Database& db, const Row& view_row, std::string_view columns,
                 std::string_view condition = "1") {
  return db.run(std::format("SELECT {} {} AND {}", columns, kFrameRows, condition),
                {view_row[0], view_row[1], view_row[2]});
}

Row get_measures(const Row& view_row) { return {view_row.begin() + 3, view_row.end()}; }

Row generate_cells(const Distribution& distribution, Random& random, double infinity_chance) {
  const double null_chance = random.one_of({0.0, 0.0, 0.05, 0.9});
  Row cells;
  for (const double x : generate_values(distribution, random, 1500)) {
    const double number = random.chance(infinity_chance) ? randomize_sign(random, kInf) : x;
    cells.push_back(random.chance(null_chance) ? Cell() : number);
  }
  return cells;
}

TEST_CASE("sums, deviations and quantiles of views match exact arithmetic") {
  Database db;
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const Distribution& distribution = kDistributions[round % kDistributions.size()];
    create_events(db, random, generate_cells(distribution, random, 0));
    for (const Row& row :
         sample_view(db, random, {"sum(x)", "avg(x)", "stddev(x)", "percentile_cont(x, 0.9)"}, 3)) {
      CAPTURE(round, distribution.name, row);
      Row cells;
      std::vector<double> values;
      for (const Row& event : query_frame(db, row, "x", "x NOT NULL")) {
        cells.push_back(event[0]);
        values.push_back(event[0].real());
      }
      const Row actual = get_measures(row);
      CHECK(is_within_expected_range(actual[0], compute_exact_sum(cells)));
      CHECK(is_within_expected_range(actual[1], compute_exact_average(cells)));
      CHECK(is_within_expected_range(actual[2], compute_exact_deviation(cells, 1)));
      CHECK(is_within_expected_range(actual[3], compute_exact_quantile(values, 0.9)));
    }
  }
}

/// Checks random views of some of `candidates` against the same calls as SQL aggregates.
void check_against_aggregates(Database& db, Random& random, std::vector<std::string> candidates) {
  std::ranges::shuffle(candidates, random.engine());
  candidates.resize(static_cast<std::size_t>(random.between(1, std::ssize(candidates))));
  std::string columns;
  for (const std::string& call : candidates) columns += (columns.empty() ? "" : ", ") + call;
  for (const Row& row : sample_view(db, random, candidates, 25)) {
    CAPTURE(columns, row);
    REQUIRE(get_measures(row) == query_frame(db, row, columns, "x IS NOT ''")[0]);
  }
}

TEST_CASE("the statistics of views have the bits of the SQL aggregates") {
  Database db;
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    const Distribution distribution = random.one_of(kDistributions);
    CAPTURE(round, distribution.name);
    create_events(db, random, generate_cells(distribution, random, random.one_of({0.0, 0.003})));
    check_against_aggregates(db, random,
                             {"median(x)", "percentile(x, 99)", "percentile_disc(x, 0.1)", "mad(x)",
                              "stddev(x)", "var_pop(x)", "min(x)", "max(x)", "count(*)"});
  }
}

TEST_CASE("counts of views match SQLite's for values of any type") {
  Database db;
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const std::int64_t limit = random.one_of({3, 100, 100'000});
    Row cells;
    for (int i = 0; i < 4000; ++i) {
      const std::int64_t n = random.between(-1, limit);
      cells.push_back(random.one_of<Cell>({n, static_cast<double>(n), static_cast<double>(n) / 7,
                                           n * (std::int64_t{1} << 45), std::to_string(n),
                                           Blob{std::to_string(n)}, "", Cell()}));
    }
    create_events(db, random, cells);
    check_against_aggregates(db, random, {"count(DISTINCT x)", "count(x)"});
  }
}

TEST_CASE("first and last of views are the end values that are not missing") {
  Database db;
  Random random(4);
  for (int round = 0; round < 30; ++round) {
    const double missing_chance = random.one_of({0.1, 0.97});
    Row cells;
    for (int i = 0; i < 800; ++i) {
      cells.push_back(random.chance(missing_chance)
                          ? random.one_of<Cell>({"", Cell()})
                          : random.one_of<Cell>({i, i + 0.5, std::format("text {}", i)}));
    }
    create_events(db, random, cells);
    for (const Row& row : sample_view(db, random, {"first(x)", "last(x)"}, 25)) {
      CAPTURE(round, row);
      const Rows values = query_frame(db, row, "x", "x != '' ORDER BY ts");
      const Row expected = values.empty() ? Row(2) : Row{values.front()[0], values.back()[0]};
      REQUIRE(get_measures(row) == expected);
      REQUIRE(query_frame(db, row, "first(x, ts), last(x, ts)")[0] == expected);
    }
  }
}

TEST_CASE("frames of tens of thousands of events slide in small and large steps") {
  Database db;
  // The value at 40,000 is too large for the scale of its neighbours.
  db.run(R"(CREATE TABLE events(ts INTEGER PRIMARY KEY, k, x);
            WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99999)
            INSERT INTO events
            SELECT i, 1, iif(i = 40000, 1e30, nullif(i * i % 10007, 5) / 3.0 - 100) FROM n;
            CREATE VIRTUAL TABLE v USING hopping_view(
              events, ts, 2, 1, group_by(k), stddev(x), median(x), max(x), count(DISTINCT x) AS n))");
  const std::string durations = GENERATE("20000, 100", "60000, 9000");
  const Rows rows = db.run(std::format(
      "SELECT k, window_start, window_end, x_stddev, x_median, x_max, n FROM v({})", durations));
  REQUIRE(rows.size() > 16);
  for (std::size_t i = 3; i < rows.size(); i += rows.size() / 5) {
    CAPTURE(durations, rows[i]);
    CHECK(get_measures(rows[i]) ==
          query_frame(db, rows[i], "stddev(x), median(x), max(x), count(DISTINCT x)")[0]);
  }
}

}  // namespace
}  // namespace hopper::test
