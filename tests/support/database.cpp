#include "support/database.h"

#include <array>
#include <bit>
#include <charconv>
#include <new>

namespace hopper::test {
namespace {

Cell read_column(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, column)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const void* data = type == SQLITE_TEXT ? sqlite3_column_text(statement, column)
                                         : sqlite3_column_blob(statement, column);
  if (data == nullptr && type == SQLITE_TEXT) throw SqlError(SQLITE_NOMEM, "out of memory");
  const auto* first = static_cast<const char*>(data);
  std::string bytes(first, first + sqlite3_column_bytes(statement, column));
  return type == SQLITE_TEXT ? Cell(std::move(bytes)) : Cell(Blob{std::move(bytes)});
}

}  // namespace

std::string Cell::to_string() const {
  if (is_null()) return "NULL";
  if (is_integer()) return std::to_string(integer());
  if (std::holds_alternative<std::string>(value_)) return text();
  if (std::holds_alternative<Blob>(value_)) return "blob:" + blob().bytes;
  std::array<char, 32> digits{};
  const std::string number(digits.data(), std::to_chars(digits.begin(), digits.end(), real()).ptr);
  return number.find_first_of(".ei") == std::string::npos ? number + ".0" : number;
}

int Cell::bind(sqlite3_stmt* statement, int parameter_index) const {
  if (is_null()) return sqlite3_bind_null(statement, parameter_index);
  if (is_integer()) return sqlite3_bind_int64(statement, parameter_index, integer());
  if (std::holds_alternative<double>(value_))
    return sqlite3_bind_double(statement, parameter_index, real());
  if (const auto* bytes = std::get_if<std::string>(&value_)) {
    return sqlite3_bind_text64(statement, parameter_index, bytes->data(), bytes->size(), nullptr,
                               SQLITE_UTF8);
  }
  return sqlite3_bind_blob64(statement, parameter_index, blob().bytes.data(), blob().bytes.size(),
                             nullptr);
}

bool Cell::operator==(const Cell& other) const {
  if (!std::holds_alternative<double>(value_) || value_.index() != other.value_.index()) {
    return value_ == other.value_;
  }
  return std::bit_cast<std::uint64_t>(real()) == std::bit_cast<std::uint64_t>(other.real());
}

std::ostream& operator<<(std::ostream& out, const Cell& cell) { return out << cell.to_string(); }

Database::Database(const std::string& path, int flags, Hopper hopper) {
  sqlite3* db = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &db, flags, nullptr);
  db_.reset(db);
  check_result(code);
  check_result(sqlite3_enable_load_extension(db, 1));
  if (hopper == Hopper::kLoaded) load_hopper();
}

void Database::load_hopper() const {
  char* message = nullptr;
  const int code = sqlite3_load_extension(handle(), HOPPER_MODULE, nullptr, &message);
  const std::unique_ptr<char, decltype(&sqlite3_free)> owner(message, sqlite3_free);
  if (code != SQLITE_OK) throw SqlError(code, message != nullptr ? message : sqlite3_errstr(code));
}

Rows Database::run(const std::string& sql, const Row& parameters) {
  Rows rows;
  for (const char* rest = sql.c_str(); *rest != '\0';) {
    if (const Statement statement = prepare(rest)) step_all(statement.get(), parameters, rows);
  }
  return rows;
}

Cell Database::query_value(const std::string& sql, const Row& parameters) {
  const Rows rows = run(sql, parameters);
  if (rows.size() != 1 || rows[0].size() != 1) throw std::logic_error("not one value: " + sql);
  return rows[0][0];
}

std::string Database::query_text(const std::string& sql, const Row& parameters) {
  std::string all;
  const char* separator = "";
  for (const Row& row : run(sql, parameters)) {
    for (const Cell& cell : row) {
      all += separator + cell.to_string();
      separator = "|";
    }
    separator = "; ";
  }
  return all;
}

std::string Database::query_error_message(const std::string& sql, const Row& parameters) {
  try {
    run(sql, parameters);
    return "no error";
  } catch (const SqlError& error) {
    return error.what();
  }
}

void Database::insert(const std::string& table, const Rows& rows) {
  if (rows.empty()) return;
  std::string sql = "INSERT INTO " + table + " VALUES (?";
  for (std::size_t i = 1; i < rows[0].size(); ++i) sql += ", ?";
  sql += ")";
  const char* rest = sql.c_str();
  const Statement statement = prepare(rest);
  Rows no_rows;
  for (const Row& row : rows) step_all(statement.get(), row, no_rows);
}

Database::Statement Database::prepare(const char*& sql) {
  sqlite3_stmt* statement = nullptr;
  check_result(sqlite3_prepare_v2(handle(), sql, -1, &statement, &sql));
  return {statement, sqlite3_finalize};
}

void Database::step_all(sqlite3_stmt* statement, const Row& parameters, Rows& rows) {
  for (int parameter_index = 1; parameter_index <= sqlite3_bind_parameter_count(statement);
       ++parameter_index) {
    check_result(parameters.at(static_cast<std::size_t>(parameter_index - 1))
                     .bind(statement, parameter_index));
  }
  while (sqlite3_step(statement) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int i = 0; i < sqlite3_column_count(statement); ++i)
      row.push_back(read_column(statement, i));
  }
  check_result(sqlite3_reset(statement));
}

void Database::check_result(int code) const {
  if (code != SQLITE_OK) throw SqlError(code & 0xFF, sqlite3_errmsg(handle()));
}

}  // namespace hopper::test
