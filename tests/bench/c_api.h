// What the benchmark's programs share. Any failure ends the program.
#pragma once

#include <sqlite3.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

namespace hopper::bench {

inline void check_result(sqlite3* db, int code) {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  std::cerr << sqlite3_errstr(code) << ": " << sqlite3_errmsg(db) << '\n';
  std::exit(1);
}

/// An empty `library` loads no extension.
inline sqlite3* open_database(const char* path, const std::string& library) {
  sqlite3* db = nullptr;
  const int code = sqlite3_open(path, &db);
  check_result(db, code);
  if (library.empty()) return db;
  check_result(db, sqlite3_enable_load_extension(db, 1));
  check_result(db, sqlite3_load_extension(db, library.c_str(), nullptr, nullptr));
  return db;
}

inline void execute_sql(sqlite3* db, const char* sql) {
  check_result(db, sqlite3_exec(db, sql, nullptr, nullptr, nullptr));
}

inline sqlite3_stmt* prepare_statement(sqlite3* db, const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check_result(db, sqlite3_prepare_v2(db, sql, -1, &statement, nullptr));
  return statement;
}

/// Steps through all rows, and resets.
inline void run_statement(sqlite3_stmt* statement) {
  while (sqlite3_step(statement) == SQLITE_ROW) {
  }
  check_result(sqlite3_db_handle(statement), sqlite3_reset(statement));
}

template <class Work>
double measure_seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The mean of the first batch of calls that takes at least 10 ms.
template <class Work>
double measure_seconds_per_call(Work work) {
  for (int call_count = 1;; call_count *= 4) {
    const double seconds = measure_seconds([&] {
      for (int i = 0; i < call_count; ++i) work();
    });
    if (seconds > 0.01) return seconds / call_count;
  }
}

/// The peak resident set size. `getrusage` would include that of the parent process.
inline std::int64_t get_peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::int64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

}  // namespace hopper::bench
