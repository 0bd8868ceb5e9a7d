// A stream through crashes, full disks and every way of copying a database.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <string>

#include "stream/stream_model.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"
#include "support/random.h"

namespace hopper::test {
namespace {

/// Writes until it is killed, and sends the last time of each commit down the pipe.
[[noreturn]] void write_until_killed(const std::string& path, int pipe, int seed) {
  Random random(seed);
  Database db(path);
  db.run("PRAGMA synchronous = OFF");  // The process dies, not the machine.
  for (std::int64_t last = db.query_value("SELECT ifnull(max(time), 0) FROM log").integer();;) {
    db.run("BEGIN");
    for (std::int64_t statement_count = random.between(1, 3); statement_count > 0;
         --statement_count) {
      const std::int64_t first = last + 1;
      last += random.between(1, 6);
      db.run(kLogEvents, {first, last});
    }
    db.run("COMMIT");
    if (write(pipe, &last, sizeof last) < 0) _exit(1);
  }
}

TEST_CASE("a writer killed at any moment loses and repeats no window") {
  const StreamModel model = GENERATE(from_range(StreamModel::list_each_kind()));
  const std::string journal = GENERATE("WAL", "DELETE");
  const TemporaryDirectory directory;
  const std::string path = directory.path("stream.db");
  Database(path).run("PRAGMA journal_mode = " + journal + ";" + model.get_schema() +
                     model.get_feed_trigger());
  Random random(1);
  for (int kill_count = 1; kill_count <= 50; ++kill_count) {
    CAPTURE(journal, kill_count);
    std::array<int, 2> pipe_ends{};
    REQUIRE(pipe(pipe_ends.data()) == 0);
    const pid_t writer = fork();
    REQUIRE(writer >= 0);
    try {
      if (writer == 0) write_until_killed(path, pipe_ends[1], kill_count);
    } catch (...) {
      _exit(1);  // The child must not go on with the tests.
    }
    close(pipe_ends[1]);

    std::int64_t committed = 0;
    REQUIRE(read(pipe_ends[0], &committed, sizeof committed) == sizeof committed);
    usleep(static_cast<useconds_t>(random.between(0, 2000)));
    kill(writer, SIGKILL);
    int status = 0;
    waitpid(writer, &status, 0);
    REQUIRE(WTERMSIG(status) == SIGKILL);
    while (read(pipe_ends[0], &committed, sizeof committed) > 0) {
    }
    close(pipe_ends[0]);

    Database db(path);
    REQUIRE(db.query_value("SELECT count(*) FROM log").integer() >= committed);
    // A lost or repeated window stays so, and a later check finds it.
    if (kill_count % 25 == 0) model.check_stream(db);
  }
}

TEST_CASE("a full disk is an error that loses nothing") {
  const StreamModel model = GENERATE(from_range(StreamModel::list_each_kind()));
  const auto [batch_size, begin] = GENERATE(
      table<std::int64_t, std::string>({{1, ""}, {7, "BEGIN"}, {300, ""}, {300, "BEGIN"}}));
  Database db;
  db.run("PRAGMA page_size = 512;" + model.get_schema() + model.get_feed_trigger());
  std::int64_t page_limit = db.query_value("PRAGMA page_count").integer();
  int failure_count = 0;
  for (std::int64_t next = 1; next < 1200;) {
    db.run("PRAGMA max_page_count = " + std::to_string(page_limit));
    try {
      db.run(begin + ";" + kLogEvents + (begin.empty() ? "" : "; COMMIT"),
             {next, next + batch_size - 1});
      next += batch_size;
    } catch (const SqlError& error) {
      REQUIRE(error.code == SQLITE_FULL);
      if (sqlite3_get_autocommit(db.handle()) == 0) db.run("ROLLBACK");
      REQUIRE(db.query_value("SELECT count(*) FROM log").integer() == next - 1);
      // A lost or repeated window stays so, and a later check finds it.
      if (++failure_count % 40 == 1) model.check_stream(db);
      page_limit += 1 + batch_size / 30;
    }
  }
  db.run("PRAGMA max_page_count = 1000000");
  model.check_stream(db);
  CHECK(failure_count > 10);
}

TEST_CASE("a copy made in mid-window goes on to the same results") {
  const StreamModel model = GENERATE(from_range(StreamModel::list_each_kind()));
  const std::string copy =
      GENERATE("VACUUM; \n.backup copy.db", "VACUUM INTO 'copy.db';", ".backup copy.db",
               ".once dump.sql\n.dump\n.open copy.db\n.load build/hopper\n.read dump.sql");
  CAPTURE(copy);
  const TemporaryDirectory directory;
  Database original(directory.path("stream.db"));
  original.run(model.get_schema() + model.get_feed_trigger() + kLogEvents, {1, 123});
  REQUIRE(run_shell(directory, ".open stream.db\n.load build/hopper\n" + copy + "\n").empty());

  Database copied(directory.path("copy.db"));
  for (Database* db : {&original, &copied}) {
    db->run(kLogEvents, {124, 200});
    model.check_stream(*db);
  }
  // A dump formats a REAL with enough digits, but not every SQLite reads the last bit back.
  const std::string windows = "SELECT * FROM s_windows WHERE window_end > 120 ORDER BY rowid";
  CHECK(copied.run(windows) == original.run(windows));
}

}  // namespace
}  // namespace hopper::test
