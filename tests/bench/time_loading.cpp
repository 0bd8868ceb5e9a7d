// time_loading LIBRARY: prints the seconds of opening a connection, loading LIBRARY unless it is
// empty, and running SELECT 1.

#include "c_api.h"

int main(int argc, char** argv) {
  namespace bench = hopper::bench;
  if (argc != 2) return 2;
  const auto run_query = [argv] {
    sqlite3* db = bench::open_database(":memory:", argv[1]);
    bench::execute_sql(db, "SELECT 1");
    sqlite3_close(db);
  };
  run_query();
  std::cout << bench::measure_seconds_per_call(run_query);
}
