#include "stream/stream_model.h"

#include <array>
#include <format>
#include <utility>

#include "support/catch.h"

namespace hopper::test {
namespace {

using Kind = StreamModel::Kind;
using Measures = StreamModel::Measures;

constexpr std::array kKindNames{"hopping", "tumbling", "cumulative", "session"};

constexpr const char* kStatistics = "stats=count:sum:min:max:median:stddev:p90:mad:last";
constexpr const char* kStatisticsAsMeasures =
    "group_by(key), count(*), sum(value), min(value), max(value), median(value), stddev(value), "
    "p90(value), mad(value), last(value)";
constexpr const char* kMergeableMeasures =
    "group_by(key, tag), count(*), count(value), avg(value), stddev(value), max(value), "
    "first(weight), last(value), weighted_avg(value, weight) AS weighted, corr(value, weight) AS "
    "correlation, arg_min(value, weight) AS at_min, kurtosis(value), percentile_sketch(value), "
    "distinct_sketch(value)";
constexpr const char* kEventMeasures =
    ", median(value), percentile_disc(value, 0.9), mad(value), mode(weight), count(DISTINCT "
    "weight) "
    "AS weight_count";

bool is_single_value(const StreamModel& model) { return model.measures == Measures::kSingleValue; }

std::string get_key_columns(const StreamModel& model) {
  return is_single_value(model) ? "key" : "key, tag";
}

/// Whether the rows `a` and `b` have the same key.
std::string format_key_match(const StreamModel& model, const char* a, const char* b) {
  return std::format("{0}.key IS {1}.key", a, b) +
         (is_single_value(model) ? "" : std::format(" AND {0}.tag IS {1}.tag", a, b));
}

/// Whether the window that ends at `end` has closed for the key of the row `w`.
std::string format_is_closed(const StreamModel& model, const std::string& end) {
  const std::string newest_time =
      model.has_key_watermarks
          ? std::format(
                "max((SELECT max(time) FROM log AS l WHERE {}), "
                "(SELECT ifnull(max(time), 0) FROM log WHERE is_heartbeat = 1))",
                format_key_match(model, "l", "w") + " AND is_heartbeat IS NULL")
          : "(SELECT max(time) FROM log)";
  const bool includes_end = model.is_right_closed || model.kind == Kind::kSession;
  return std::format("{} {} {} - {}", end, includes_end ? "<" : "<=", newest_time, model.lateness);
}

void check_closed_windows(const StreamModel& model, Database& db) {
  const std::string keys = get_key_columns(model);
  const std::string order = "ORDER BY window_end, " + keys;
  const std::string actual_order = model.has_key_watermarks ? order : "ORDER BY rowid";
  REQUIRE(db.run("SELECT * FROM s_windows WHERE count > 0 " + actual_order) ==
          db.run(std::format("SELECT * FROM expected AS w WHERE {} {}",
                             format_is_closed(model, "window_end"), order)));

  // The window after one with events is written even if it is empty.
  REQUIRE(db.run(std::format("SELECT {}, window_end FROM s_windows WHERE count = 0 {}", keys,
                             actual_order)) ==
          db.run(std::format(
              "SELECT {0}, window_end + {1} AS window_end FROM (SELECT {0}, window_end, "
              "lead(window_end) OVER (PARTITION BY {0} ORDER BY window_end) AS next_end FROM "
              "expected) AS w WHERE {2} AND next_end IS NOT w.window_end + {1} AND {3} {4}",
              keys, model.hop, model.kind <= Kind::kTumbling,
              format_is_closed(model, std::format("w.window_end + {}", model.hop)), order)));
}

void check_buffer(const StreamModel& model, Database& db) {
  const std::string open_events = std::format(
      "FROM log AS e JOIN (SELECT {}, min(window_start) AS first_start FROM expected AS w WHERE "
      "NOT {} GROUP BY {}) AS o ON {} WHERE is_heartbeat IS NULL AND time {} first_start",
      get_key_columns(model), format_is_closed(model, "window_end"), get_key_columns(model),
      format_key_match(model, "e", "o"), model.is_right_closed ? ">" : ">=");
  const Rows events = db.run(std::format("SELECT {} FROM s", model.get_event_columns()));
  const std::int64_t buffered_count =
      db.query_value("SELECT value FROM s_state WHERE name = 'buffered'").integer();
  if (model.measures == Measures::kMergeable && model.kind != Kind::kSession) {
    // A slice lies between two consecutive bounds, whether starts or ends.
    const Rows slices =
        db.run(std::format("SELECT DISTINCT e.key, e.tag, (time - {0}) / {1}, (time - {0} + {1} * "
                           "{2} - {2}) / {1} {3}",
                           model.is_right_closed, model.hop, model.size, open_events));
    REQUIRE(events.empty());
    REQUIRE(buffered_count == std::ssize(slices));
    return;
  }
  REQUIRE(events ==
          db.run(std::format("SELECT time, value, e.key{} {} ORDER BY e.rowid",
                             is_single_value(model) ? "" : ", e.tag, weight", open_events)));
  REQUIRE(buffered_count == std::ssize(events));
}

}  // namespace

StreamModel StreamModel::create_random(Random& random) {
  StreamModel model;
  model.kind = random.one_of(
      {Kind::kHopping, Kind::kHopping, Kind::kTumbling, Kind::kCumulative, Kind::kSession});
  model.measures = random.one_of({Measures::kSingleValue, Measures::kMergeable, Measures::kAll});
  model.size = model.hop = static_cast<int>(random.between(1, 8));
  if (model.kind == Kind::kHopping || model.kind == Kind::kCumulative) {
    model.size *= random.one_of({2, 9, 12});
  }
  if (model.kind == Kind::kHopping) model.size += random.one_of({0, 0, 3});
  model.lateness = random.one_of({0, 4, 30});
  model.has_key_watermarks = random.chance(0.4);
  model.is_right_closed = model.kind != Kind::kSession && random.chance(0.2);
  return model;
}

std::vector<StreamModel> StreamModel::list_each_kind() {
  return {{},
          {.measures = Measures::kAll, .has_key_watermarks = true},
          {.kind = Kind::kTumbling, .measures = Measures::kMergeable, .size = 10},
          {.kind = Kind::kCumulative, .measures = Measures::kMergeable, .has_key_watermarks = true},
          {.kind = Kind::kSession, .measures = Measures::kAll, .size = 3}};
}

std::string StreamModel::get_schema() const {
  const bool has_hop = kind == Kind::kHopping || kind == Kind::kCumulative;
  const std::string windows = std::format("{}{}{}", size, has_hop ? std::format(", {}", hop) : "",
                                          is_right_closed ? ", closed=right" : "");
  const std::string report =
      std::string(kMergeableMeasures) + (measures == Measures::kAll ? kEventMeasures : "");
  return std::format(
      R"(CREATE TABLE log(time, value, key, tag, weight, is_heartbeat);
      CREATE INDEX log_by_time ON log(time);
      CREATE INDEX log_by_key ON log(is_heartbeat, key, time);
      CREATE VIRTUAL TABLE s USING {0}_stream({1}, {2}, lateness={3}, watermark_scope={4});
      CREATE VIRTUAL TABLE s_open USING open_windows(s);
      CREATE VIRTUAL TABLE expected
      USING {0}_view(log, time, {1}, where(is_heartbeat IS NULL), {5});)",
      kKindNames[std::to_underlying(kind)], windows, is_single_value(*this) ? kStatistics : report,
      lateness, has_key_watermarks ? "key" : "global",
      is_single_value(*this) ? kStatisticsAsMeasures : report);
}

std::string StreamModel::get_feed_trigger() const {
  return std::format(
      "CREATE TRIGGER feed AFTER INSERT ON log BEGIN INSERT INTO s({0}) SELECT {0} FROM log WHERE "
      "rowid = new.rowid; END;",
      get_event_columns());
}

std::string StreamModel::get_event_columns() const {
  return is_single_value(*this) ? "time, value, key" : "time, value, key, tag, weight";
}

std::size_t StreamModel::get_event_column_count() const { return is_single_value(*this) ? 3 : 5; }

bool StreamModel::is_late(std::int64_t time, std::int64_t newest_time) const {
  const std::int64_t watermark = newest_time - lateness;
  if (kind == Kind::kSession) return time < watermark;
  const std::int64_t length = kind == Kind::kCumulative ? hop : size;
  const std::int64_t first_end =
      ((time - (is_right_closed ? 1 : 0) - length) / hop + 1) * hop + length;
  return is_right_closed ? first_end < watermark : first_end <= watermark;
}

void StreamModel::check_stream(Database& db) const {
  INFO(get_schema());
  REQUIRE(db.query_value("SELECT value FROM s_state WHERE name = 'watermark'") ==
          db.query_value("SELECT max(time) - ? FROM log", {lateness}));
  check_closed_windows(*this, db);
  const std::string order = "ORDER BY window_end, " + get_key_columns(*this);
  REQUIRE(db.run("SELECT * FROM s_open " + order) ==
          db.run(std::format("SELECT * FROM expected AS w WHERE NOT {} {}",
                             format_is_closed(*this, "window_end"), order)));
  check_buffer(*this, db);
}

}  // namespace hopper::test
