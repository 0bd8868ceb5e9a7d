#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sqlite/api.h"
#include "sqlite/error_translation.h"
#include "sqlite/values.h"

namespace hopper {

/// A prepared statement on the host's connection. Every failure is an exception.
///
///   Statement(db, "SELECT name FROM t WHERE id > ?").query({id}, [](const Statement& row) { … });
class Statement {
 public:
  Statement(sqlite3* db, const std::string& sql);

  /// Resets the statement and binds these parameters, whose bytes outlive the run.
  void start(std::span<const Value> parameters = {});

  /// Moves to the next row, if there is one.
  bool step() {
    const int code = sqlite3_step(handle());
    if (code != SQLITE_ROW) finish(code);
    return code == SQLITE_ROW;
  }

  /// Valid until the next step. The connection's mutex is held, so SQLite's value is protected.
  [[gnu::always_inline]] Value operator[](std::size_t column) const {
    return read_value(sqlite3_column_value(handle(), static_cast<int>(column)));
  }

  /// Calls `visit(row)` for each row, and leaves the statement reset.
  template <class Visit>
  void query(std::span<const Value> parameters, Visit visit) {
    start(parameters);
    try {
      while (step()) visit(*this);
    } catch (...) {
      sqlite3_reset(handle());
      throw;
    }
  }

  template <class Visit>
  void query(std::initializer_list<Value> parameters, Visit visit) {
    query(std::span(parameters.begin(), parameters.size()), visit);
  }

  void run(std::span<const Value> parameters) {
    query(parameters, [](const Statement& /*row*/) {});
  }

  void run(std::initializer_list<Value> parameters = {}) {
    run(std::span(parameters.begin(), parameters.size()));
  }

  /// `run` at its cheapest, for a statement with one parameter and no rows.
  [[gnu::always_inline]] void write(Value parameter) {
    bind(1, parameter);
    while (step()) continue;  // PRAGMA count_changes adds a row.
  }

  [[nodiscard]] sqlite3_stmt* handle() const { return handle_.get(); }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* handle) const { sqlite3_finalize(handle); }
  };

  [[gnu::always_inline]] void bind(int parameter_index, Value value) {
    const int code =
        value.is_integer() ? sqlite3_bind_int64(handle(), parameter_index, value.as_integer())
        : value.is_real()  ? sqlite3_bind_double(handle(), parameter_index, value.as_real())
                           : bind_other(parameter_index, value);
    if (code != SQLITE_OK) check_result(db_, code);
  }
  [[nodiscard]] int bind_other(int parameter_index, Value value) const;
  void finish(int code);

  sqlite3* db_;
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

/// Calls `visit(sqlite3_stmt*)` for each statement that has been stepped and has not finished.
template <class Visit>
void visit_running_statements(sqlite3* db, Visit visit) {
  for (sqlite3_stmt* statement = sqlite3_next_stmt(db, nullptr); statement != nullptr;
       statement = sqlite3_next_stmt(db, statement)) {
    if (sqlite3_stmt_busy(statement) != 0) visit(statement);
  }
}

/// Whether the database keeps text as UTF-8. BINARY collation sorts UTF-16 in another order.
bool is_utf8(sqlite3* db);

}  // namespace hopper
