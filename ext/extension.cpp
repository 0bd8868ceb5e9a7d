// The entry point: the list of all that hopper registers on a connection.

#include "functions/registry.h"
#include "hopper.h"
#include "partition/partition_table.h"
#include "scan/collation_probe.h"
#include "scan/row_reader.h"
#include "sqlite/resource_limits.h"
#include "sqlite/statement_transaction.h"
#include "stream/stream_table.h"
#include "support/error.h"
#include "view/view_table.h"

namespace hopper {
namespace {

constexpr int kMinSqliteVersion = 3'031'000;

struct Version {
  Value operator()(Arguments /*arguments*/, sqlite3_context* /*context*/) const {
    return Value::text(HOPPER_VERSION);
  }
};

/// `hopper_version` is registered last, so it is there only after a successful load.
bool is_loaded(sqlite3* db) {
  const int code = sqlite3_exec(db, "SELECT hopper_version()", nullptr, nullptr, nullptr);
  if (code != SQLITE_ERROR) check_result(db, code);
  // Clears the connection's error, which sqlite3_open would return after an automatic extension.
  check_result(db, sqlite3_exec(db, "", nullptr, nullptr, nullptr));
  return code == SQLITE_OK;
}

void register_all(sqlite3* db) {
  // Replacing a module would orphan its connected tables, with their uncommitted events.
  if (is_loaded(db)) return;
  static constexpr Function kVersion = scalar<Version>("hopper_version", 0);
  for (const auto family :
       {get_measure_functions(), get_sketch_functions(), get_timeseries_functions(),
        get_row_reader_functions(), get_line_chart_functions(), get_sparkline_functions(),
        get_throttle_functions(), get_to_number_functions(), get_time_functions(),
        StatementTransaction::get_functions()}) {
    for (const Function& function : family) {
      if (try_register_function(db, function)) continue;
      fail(
          "another extension defines {}(), and SQLite cannot replace it while a statement runs; "
          "load hopper first, or with .load or sqlite3_load_extension()",
          function.name);
    }
  }
  for (const auto family :
       {get_window_modules(), get_statistics_modules(), get_view_modules(), get_partition_modules(),
        get_collation_probe_modules(), get_stream_modules()}) {
    for (const Module& module : family) register_module(db, module);
  }
  try_register_function(db, kVersion);
}

int initialize(sqlite3* db, char** error, const sqlite3_api_routines* api) {
  // A SQLite built without extension loading passes no routines to an automatic extension.
  if (api == nullptr) return SQLITE_MISUSE;
  if (api->libversion_number() < kMinSqliteVersion) {
    *error = api->mprintf("hopper: SQLite %s is too old; use 3.31 or later", api->libversion());
    return SQLITE_ERROR;
  }
  if (!sqlite3_api.adopt(api)) {
    *error = api->mprintf(
        "hopper: another copy of SQLite in this process has loaded this file; load a copy of it");
    return SQLITE_ERROR;
  }
  allocate_buffers_from_sqlite_heap();
  char* message = nullptr;
  const int code = translate_exceptions("hopper", &message, [db] { register_all(db); });
  if (error != nullptr) {
    *error = message;
  } else {
    sqlite3_free(message);
  }
  return code;
}

}  // namespace
}  // namespace hopper

extern "C" [[gnu::visibility("default")]] int sqlite3_hopper_init(sqlite3* db, char** error,
                                                                  const sqlite3_api_routines* api) {
  return hopper::initialize(db, error, api);
}
