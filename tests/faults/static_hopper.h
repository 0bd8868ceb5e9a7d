// hopper linked into the test, because the module keeps its own operator new.
#pragma once

#include <string>

#include "faults/failing_allocator.h"
#include "hopper.h"
#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {

/// Starts SQLite on the failing allocator, and gives the routines that it hands to extensions.
inline const sqlite3_api_routines* start_sqlite() {
  static const sqlite3_api_routines* routines = nullptr;
  if (routines != nullptr) return routines;
  install_failing_allocator();
  int (*const capture_routines)(sqlite3*, char**, const sqlite3_api_routines*) =
      [](sqlite3*, char**, const sqlite3_api_routines* given) {
        routines = given;
        return SQLITE_OK;
      };
  sqlite3_auto_extension(reinterpret_cast<void (*)()>(capture_routines));
  Database::bare();
  return routines;
}

inline Database open_with_hopper(const std::string& path) {
  const sqlite3_api_routines* routines = start_sqlite();
  Database db(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, Database::Hopper::kNotLoaded);
  REQUIRE(sqlite3_hopper_init(db.handle(), nullptr, routines) == SQLITE_OK);
  return db;
}

}  // namespace hopper::test
