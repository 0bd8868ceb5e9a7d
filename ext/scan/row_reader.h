#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>

#include "sqlite/function.h"
#include "sqlite/statement.h"

namespace hopper {

/// Passes the rows of a query to a callback. It runs the query as an aggregate, whose step function
/// gets a row in about 60% of the time that `sqlite3_step` and `sqlite3_column_value` take.
class RowReader {
 public:
  /// All are SQL. `from_clause` starts with FROM and includes any WHERE. `order_clause` may be
  /// empty.
  RowReader(sqlite3* db, std::span<const std::string> columns, std::string_view from_clause,
            std::string_view order_clause);

  /// Calls `visit(Arguments)` for each row. It may throw.
  template <class Visit>
  void read_rows(std::span<const Value> parameters, Visit visit) {
    Callback callback{&visit,
                      [](void* context, Arguments row) { (*static_cast<Visit*>(context))(row); },
                      column_count_, nullptr};
    run(parameters, callback);
  }

  /// The rows that SQLite has stepped over without an index since the last call.
  std::size_t take_full_scan_step_count();

  struct Callback {
    void* context;
    void (*visit)(void* context, Arguments row);
    int column_count;
    std::exception_ptr error;
  };

 private:
  void run(std::span<const Value> parameters, Callback& callback);

  int column_count_;
  bool is_aggregate_;
  Statement statement_;
};

/// The aggregate that a `RowReader` calls itself through. For any other caller it is an error.
std::span<const Function> get_row_reader_functions();

}  // namespace hopper
