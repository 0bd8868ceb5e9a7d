// Whatever is done to a stream, its windows equal those of a view over the committed events.

#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <span>
#include <string>

#include "stream/stream_model.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"
#include "support/random.h"

namespace hopper::test {
namespace {

/// Random inserts, savepoints, failures and reconnections on a random stream.
class RandomWorkload {
 public:
  explicit RandomWorkload(int seed)
      : random_(seed),
        model_(StreamModel::create_random(random_)),
        events_per_tick_(random_.one_of({2, 5, 60})),
        connections_{open_connection(), open_connection()} {
    get_db().run(random_.one_of({"PRAGMA journal_mode = WAL;", ""}) + model_.get_schema());
  }

  void run_step() {
    const std::int64_t choice = random_.between(0, 99);
    if (choice < 60) return insert_events(random_.one_of({1, 1, 1, 2, 20, 90}));
    if (choice < 66) return insert_heartbeat();
    if (choice < 80) return change_savepoints();
    if (choice < 84) return end_transaction();
    if (choice < 87) return toggle_failing_trigger();
    if (choice < 89) return reload_schema();
    if (choice < 90) return model_.check_stream(get_db());
    if (savepoint_count_ > 0) return;
    connection_index_ = 1 - connection_index_;
    if (choice < 92) get_db() = open_connection();
  }

  void check_final_state() {
    end_transaction();
    get_db().run("DROP TRIGGER IF EXISTS fails");
    model_.check_stream(get_db());
    connection_index_ = 1 - connection_index_;
    clock_ += 1000;
    insert_heartbeat();
    model_.check_stream(get_db());
    REQUIRE(get_db().query_value("SELECT count(*) FROM s_windows").integer() > 0);
  }

 private:
  Database& get_db() { return connections_[connection_index_]; }

  [[nodiscard]] Database open_connection() const {
    Database connection(directory_.path("stream.db"));
    connection.run("PRAGMA synchronous = OFF");
    return connection;
  }

  std::int64_t draw_time() {
    if (random_.chance(1.0 / events_per_tick_))
      clock_ += random_.chance(0.01) ? 3 * model_.size : 1;
    return clock_ - (random_.chance(0.3) ? random_.between(0, model_.lateness) : 0);
  }

  Row draw_event() {
    Row event{draw_time(), random_.chance(0.1) ? Cell() : Cell(random_.fraction() * 100),
              random_.one_of<Cell>({"a", "a", "a", "a", "b", 7, {}}),
              random_.chance(0.9) ? Cell("tag") : Cell(2.5), random_.one_of<Cell>({1, 2, 0.5, {}})};
    event.resize(model_.get_event_column_count());
    return event;
  }

  /// Whether the event at `index` is late after those in `log` and those before it.
  bool is_late(const Rows& events, std::size_t index) {
    const Row& event = events[index];
    const Cell tag = event.size() > 3 ? event[3] : Cell();
    std::int64_t newest_time = get_db()
                                   .query_value(R"(SELECT ifnull((SELECT time FROM log
                WHERE NOT ? OR is_heartbeat OR (key IS ? AND tag IS ?) ORDER BY time DESC), 0))",
                                                {model_.has_key_watermarks ? 1 : 0, event[2], tag})
                                   .integer();
    for (const Row& earlier : std::span(events).first(index)) {
      const bool has_same_key = earlier[2] == event[2] && (event.size() == 3 || earlier[3] == tag);
      if (has_same_key || !model_.has_key_watermarks) {
        newest_time = std::max(newest_time, earlier[0].integer());
      }
    }
    return model_.is_late(event[0].integer(), newest_time);
  }

  void insert_events(int count) {
    Rows events(count);
    std::ranges::generate(events, [this] { return draw_event(); });
    // Only the last event may be older than `lateness` allows.
    if (random_.chance(0.05)) events.back()[0] = events.back()[0].integer() - model_.size;
    const bool is_unreadable = random_.chance(0.03);
    if (is_unreadable) events.back()[1] = "unreadable";
    const bool must_fail = is_unreadable || is_late(events, events.size() - 1);

    Row parameters;
    std::string values = std::format("({}) VALUES ", model_.get_event_columns());
    for (const Row& event : events) {
      values += parameters.empty() ? "" : ", ";
      values += event.size() == 3 ? "(?, ?, ?)" : "(?, ?, ?, ?, ?)";
      parameters.insert(parameters.end(), event.begin(), event.end());
    }
    const std::string error = get_db().query_error_message("INSERT INTO s" + values, parameters);
    if (error.ends_with("the trigger fails")) return;
    INFO(model_.get_schema());
    const char* expected_error = is_unreadable ? "unreadable event" : "is late";
    REQUIRE_THAT(error, contains_substring(must_fail ? expected_error : "no error"));
    if (!must_fail) get_db().run("INSERT INTO log" + values, parameters);
  }

  void insert_heartbeat() {
    const Row time{draw_time()};
    const std::string error =
        get_db().query_error_message("INSERT INTO s(heartbeat) VALUES (?)", time);
    if (error.ends_with("the trigger fails")) return;
    REQUIRE(error == "no error");
    get_db().run("INSERT INTO log(time, is_heartbeat) VALUES (?, 1)", time);
  }

  void change_savepoints() {
    Database& db = get_db();
    if (savepoint_count_ == 0 && random_.chance(0.5)) db.run("BEGIN");
    if (savepoint_count_ == 0 || random_.chance(0.4)) {
      db.run(std::format("SAVEPOINT p{}", savepoint_count_++));
      return;
    }
    savepoint_count_ = random_.between(0, savepoint_count_ - 1);
    if (random_.chance(0.6)) db.run(std::format("ROLLBACK TO p{}", savepoint_count_));
    db.run(std::format("RELEASE p{}", savepoint_count_));
    if (savepoint_count_ == 0) db.run(std::format("SAVEPOINT p{}", savepoint_count_++));
  }

  void end_transaction() {
    if (savepoint_count_ > 0) get_db().run(random_.chance(0.7) ? "COMMIT" : "ROLLBACK");
    savepoint_count_ = 0;
  }

  void toggle_failing_trigger() {
    get_db().run(random_.chance(0.7) ? "DROP TRIGGER IF EXISTS fails" : R"(
        CREATE TRIGGER IF NOT EXISTS fails AFTER INSERT ON s_windows WHEN new.key = 'b'
        BEGIN SELECT RAISE(FAIL, 'the trigger fails'); END)");
  }

  // SQLite then connects the stream a second time.
  void reload_schema() {
    get_db().run("CREATE TABLE other(x); ALTER TABLE other RENAME TO renamed; DROP TABLE renamed");
  }

  Random random_;
  TemporaryDirectory directory_;
  StreamModel model_;
  int events_per_tick_;
  std::array<Database, 2> connections_;
  std::size_t connection_index_ = 0;
  std::int64_t savepoint_count_ = 0;
  std::int64_t clock_ = 1000;
};

TEST_CASE("a stream equals its view through failures, rollbacks and a second connection") {
  const int seed = GENERATE(range(0, 36));
  CAPTURE(seed);
  RandomWorkload workload(seed);
  for (int step = 0; step < 250; ++step) {
    CAPTURE(step);
    workload.run_step();
  }
  workload.check_final_state();
}

TEST_CASE("a stream made in a transaction follows its savepoints") {
  Database db;
  db.run(R"(BEGIN; CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum); SAVEPOINT a;
            INSERT INTO s(time, value) VALUES (1, 1); ROLLBACK TO a;
            INSERT INTO s(time, value) VALUES (2, 2); INSERT INTO s(heartbeat) VALUES (10); COMMIT)");
  CHECK(db.query_text("SELECT sum FROM s_windows") == "2.0");
}

TEST_CASE("a dropped stream comes back whole when the drop is rolled back") {
  Database db;
  db.run(R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum);
            BEGIN; INSERT INTO s(time, value) VALUES (1, 1); INSERT INTO s(time, value) VALUES (2, 2);
            SAVEPOINT a; DROP TABLE s; ROLLBACK TO a;
            SAVEPOINT b; INSERT INTO s(time, value) VALUES (3, 4); ROLLBACK TO b;
            INSERT INTO s(heartbeat) VALUES (10); COMMIT)");
  CHECK(db.query_text("SELECT sum FROM s_windows") == "3.0");
}

TEST_CASE("a connection follows another that drops a stream and makes it again") {
  const TemporaryDirectory directory;
  Database first(directory.path("stream.db"));
  const std::string create = "CREATE VIRTUAL TABLE s USING tumbling_stream(10, stats=sum);";
  first.run(create + "INSERT INTO s(time, value) VALUES (1, 1), (10, 2), (20, 4)");
  Database(directory.path("stream.db"))
      .run("DROP TABLE s;" + create + "INSERT INTO s(time, value) VALUES (21, 8)");
  first.run("INSERT INTO s(heartbeat) VALUES (30)");
  CHECK(first.query_text("SELECT sum FROM s_windows") == "1.0; 2.0; 8.0");
}

}  // namespace
}  // namespace hopper::test
