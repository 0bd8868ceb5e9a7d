#pragma once

#include <functional>
#include <span>
#include <string>

#include "sqlite/function.h"
#include "sqlite/statement.h"

namespace hopper {

/// Runs several writes from inside a virtual table so that a failure undoes them all.
///
/// SAVEPOINT is refused there, and SQLite keeps no statement journal for a single-row INSERT. So
/// the work runs from a function call inside an INSERT … SELECT, which has a journal and adds no
/// row.
class StatementTransaction {
 public:
  /// `table` is in the database to be written, and `column` is NOT NULL there; both are SQL.
  StatementTransaction(sqlite3* db, const std::string& table, const std::string& column);

  void run(const std::function<void()>& work);

  /// The function that this calls itself through. It does nothing for any other caller.
  static std::span<const Function> get_functions();

 private:
  Statement statement_;
};

}  // namespace hopper
