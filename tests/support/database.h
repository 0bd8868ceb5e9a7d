// A real SQLite connection with the built module loaded.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace hopper::test {

struct Blob {
  std::string bytes;
  bool operator==(const Blob&) const = default;
};

/// A SQL value. Two are equal only with the same type and the same bits.
class Cell {
 public:
  // NOLINTBEGIN(google-explicit-constructor): rows are written as {1, 2.5, "a", {}}.
  Cell() = default;
  Cell(int n) : value_(std::int64_t{n}) {}
  Cell(std::int64_t n) : value_(n) {}
  Cell(double x) : value_(x) {}
  Cell(const char* text) : value_(std::string(text)) {}
  Cell(std::string text) : value_(std::move(text)) {}
  Cell(Blob blob) : value_(std::move(blob)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  [[nodiscard]] bool is_integer() const { return std::holds_alternative<std::int64_t>(value_); }

  // Each throws for another type.
  [[nodiscard]] std::int64_t integer() const { return std::get<std::int64_t>(value_); }
  [[nodiscard]] double real() const { return std::get<double>(value_); }
  [[nodiscard]] const std::string& text() const { return std::get<std::string>(value_); }
  [[nodiscard]] const Blob& blob() const { return std::get<Blob>(value_); }

  /// NULL as `NULL`, a REAL in its shortest exact form and never like an INTEGER, text bare.
  [[nodiscard]] std::string to_string() const;

  int bind(sqlite3_stmt* statement, int parameter_index) const;

  bool operator==(const Cell& other) const;

 private:
  std::variant<std::monostate, std::int64_t, double, std::string, Blob> value_;
};

std::ostream& operator<<(std::ostream& out, const Cell& cell);

using Row = std::vector<Cell>;
using Rows = std::vector<Row>;

struct SqlError : std::runtime_error {
  SqlError(int code, const std::string& message) : std::runtime_error(message), code(code) {}
  int code;  ///< The primary result code.
};

/// Each method runs all statements in `sql`, binds `parameters` to each that takes any, and
/// throws a SqlError at the first that fails.
class Database {
 public:
  enum class Hopper { kLoaded, kNotLoaded };

  explicit Database(const std::string& path = ":memory:",
                    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                    Hopper hopper = Hopper::kLoaded);

  /// A connection that has no hopper yet, and allows loading it.
  static Database bare() { return Database(":memory:", SQLITE_OPEN_READWRITE, Hopper::kNotLoaded); }

  void load_hopper() const;

  [[nodiscard]] sqlite3* handle() const { return db_.get(); }

  /// The rows of all statements.
  Rows run(const std::string& sql, const Row& parameters = {});

  /// The only cell of the only row.
  Cell query_value(const std::string& sql, const Row& parameters = {});

  /// The formatted cells, with `|` between those of a row and `; ` between rows.
  std::string query_text(const std::string& sql, const Row& parameters = {});

  /// The message of the error, or "no error".
  std::string query_error_message(const std::string& sql, const Row& parameters = {});

  /// Inserts the rows into `table`, which may carry a list of columns, with one prepared statement.
  void insert(const std::string& table, const Rows& rows);

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  Statement prepare(const char*& sql);
  void step_all(sqlite3_stmt* statement, const Row& parameters, Rows& rows);
  void check_result(int code) const;

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db_{nullptr, sqlite3_close};
};

}  // namespace hopper::test
