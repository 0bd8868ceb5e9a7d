// time_sql LIBRARY DATABASE SETUP STATEMENT...: prints the seconds that the prepared statements
// take together, and the peak memory in bytes.

#include <span>
#include <vector>

#include "c_api.h"

int main(int argc, char** argv) {
  namespace bench = hopper::bench;
  if (argc < 5) return 2;
  sqlite3* db = bench::open_database(argv[2], argv[1]);
  bench::execute_sql(db, argv[3]);
  std::vector<sqlite3_stmt*> statements;
  for (const char* sql : std::span(argv + 4, argv + argc)) {
    statements.push_back(bench::prepare_statement(db, sql));
  }
  const double seconds = bench::measure_seconds_per_call([&statements] {
    for (sqlite3_stmt* statement : statements) bench::run_statement(statement);
  });
  std::cout << seconds << ' ' << bench::get_peak_memory_bytes();
}
