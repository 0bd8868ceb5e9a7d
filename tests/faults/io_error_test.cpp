// Fails every read, write and sync in turn under the features that use the database file.

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "faults/static_hopper.h"
#include "support/catch.h"
#include "support/database.h"
#include "support/features.h"
#include "support/files.h"

namespace hopper::test {
namespace {

/// While it lives, SQLite's default file system is the real one, but for the calls that it fails.
class FailingDisk {
 public:
  FailingDisk() : vfs_(*sqlite3_vfs_find(nullptr)), real_(sqlite3_vfs_find(nullptr)) {
    vfs_.zName = "failing";
    vfs_.xOpen = open;
    current = this;
    sqlite3_vfs_register(&vfs_, 1);
  }
  FailingDisk(const FailingDisk&) = delete;
  FailingDisk& operator=(const FailingDisk&) = delete;
  ~FailingDisk() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, 1);
  }

  void fail_after(std::int64_t call_count, std::int64_t failure_count) {
    remaining_calls_ = call_count;
    remaining_failures_ = failure_count;
  }

  /// Whether any call has failed.
  bool stop_failing() {
    remaining_failures_ = 0;
    return remaining_calls_ < 0;
  }

 private:
  struct Methods : sqlite3_io_methods {
    const sqlite3_io_methods* real;
  };

  template <auto kMethod, int kError, class... Arguments>
  static int call(sqlite3_file* file, Arguments... arguments) {
    if (current->remaining_failures_ > 0 && --current->remaining_calls_ < 0) {
      --current->remaining_failures_;
      return kError;
    }
    // No test loses power, and thousands of real syncs would take minutes.
    if constexpr (kError == SQLITE_IOERR_FSYNC) return SQLITE_OK;
    return (static_cast<const Methods*>(file->pMethods)->real->*kMethod)(file, arguments...);
  }

  static int open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out) {
    const int code = current->real_->xOpen(current->real_, name, file, flags, out);
    if (code != SQLITE_OK) return code;
    Methods& methods = current->methods_[file->pMethods] = {*file->pMethods, file->pMethods};
    methods.xRead = call<&sqlite3_io_methods::xRead, SQLITE_IOERR_READ>;
    methods.xWrite = call<&sqlite3_io_methods::xWrite, SQLITE_IOERR_WRITE>;
    methods.xSync = call<&sqlite3_io_methods::xSync, SQLITE_IOERR_FSYNC>;
    file->pMethods = &methods;
    return code;
  }

  static inline FailingDisk* current = nullptr;
  sqlite3_vfs vfs_;
  sqlite3_vfs* real_;
  std::map<const sqlite3_io_methods*, Methods> methods_;
  std::int64_t remaining_calls_ = 0;
  std::int64_t remaining_failures_ = 0;
};

TEST_CASE("an I/O error in a write loses and repeats nothing") {
  const std::string journal = GENERATE("DELETE", "WAL");
  const std::int64_t failure_count = GENERATE(std::int64_t{1}, INT64_MAX);
  const FeatureWrite write = GENERATE(from_range(kFeatureWrites));
  const std::string sql = write.sql;
  const TemporaryDirectory directory;
  open_with_hopper(directory.path("start.db"))
      .run("PRAGMA page_size = 512; PRAGMA journal_mode = " + journal + "; BEGIN;" +
           kFeatureTables + "COMMIT");
  FailingDisk disk;
  const auto open_copy = [&directory] {
    // Overwriting a file would make ext4 flush it.
    std::filesystem::remove(directory.path("copy.db"));
    std::filesystem::copy(directory.path("start.db"), directory.path("copy.db"));
    Database db = open_with_hopper(directory.path("copy.db"));
    // With so small a cache, pages are also read and written in mid-statement.
    db.run("PRAGMA cache_size = 1; SELECT 1 FROM t LIMIT 0");
    return db;
  };
  const Rows before = open_copy().run(write.state_query);
  const Rows after = open_copy().run(sql + ";" + write.state_query);
  REQUIRE(after != before);

  std::int64_t call_count = 0;
  for (bool has_failed = true; has_failed; ++call_count) {
    CAPTURE(journal, failure_count, sql, call_count);
    Database db = open_copy();
    disk.fail_after(call_count, failure_count);
    const std::string error = db.query_error_message(sql);
    has_failed = disk.stop_failing();
    if (error != "no error") {
      REQUIRE_THAT(error, contains_substring("disk I/O error"));
      if (sqlite3_get_autocommit(db.handle()) == 0) db.run("ROLLBACK");
      REQUIRE(db.run(write.state_query) == before);
      db.run(sql);
    }
    REQUIRE(db.run(write.state_query) == after);
  }
  CHECK(call_count > 10);
}

TEST_CASE("an I/O error in a query is reported, and the next run gives the right rows") {
  const std::string query = GENERATE("SELECT * FROM report", "SELECT * FROM hops",
                                     "SELECT * FROM stored", "SELECT * FROM live");
  const TemporaryDirectory directory;
  open_with_hopper(directory.path("db"))
      .run(std::string("PRAGMA page_size = 512; BEGIN;") + kFeatureTables + "COMMIT");
  FailingDisk disk;
  const Rows expected = open_with_hopper(directory.path("db")).run(query);
  std::int64_t call_count = 0;
  for (bool has_failed = true; has_failed; ++call_count) {
    CAPTURE(query, call_count);
    Database db = open_with_hopper(directory.path("db"));
    db.run("PRAGMA cache_size = 1; SELECT 1 FROM t LIMIT 0");
    disk.fail_after(call_count, 1);
    try {
      const Rows rows = db.run(query);
      CHECK(rows == expected);
    } catch (const SqlError& error) {
      CAPTURE(error.what());
      REQUIRE(error.code == SQLITE_IOERR);
    }
    has_failed = disk.stop_failing();
    REQUIRE(db.run(query) == expected);
  }
  CHECK(call_count > 3);
}

}  // namespace
}  // namespace hopper::test
