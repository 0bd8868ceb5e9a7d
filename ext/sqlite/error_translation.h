// The boundary that no exception crosses.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "sqlite/api.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// A failure with a result code of its own, mostly from a call to SQLite.
class SqliteError : public std::runtime_error {
 public:
  SqliteError(int code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

/// Throws the connection's error unless `code` is SQLITE_OK.
void check_result(sqlite3* db, int code);

/// Called in a `catch`: the result code of the exception. `*message` is replaced by its text
/// after the prefix `name`, in SQLite's memory. An error that has passed through nested statements
/// keeps only its innermost and outermost prefix.
int report_exception(std::string_view name, char** message) noexcept;

/// Runs `body` and returns a result code.
template <class Body>
int translate_exceptions(std::string_view name, char** message, Body body) noexcept {
  try {
    body();
    return SQLITE_OK;
  } catch (...) {
    return report_exception(name, message);
  }
}

/// Whether `message` is the one that `report_exception` last wrote on this thread, which means that
/// a nested statement failed in one of hopper's own tables or functions.
bool is_nested_hopper_error(std::string_view message) noexcept;

/// An InterruptChecker that calls the connection's progress handler, and throws once that or
/// `sqlite3_interrupt` asks to stop. It owns a prepared statement, so it belongs in a cursor, a
/// table or an aggregate's state, and never in a scalar function's, which outlives those.
InterruptChecker make_interrupt_checker(sqlite3* db);

}  // namespace hopper
