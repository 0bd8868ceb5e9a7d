#include "sqlite/statement.h"

namespace hopper {

int Statement::bind_other(int parameter_index, Value value) const {
  if (value.is_null()) return sqlite3_bind_null(handle(), parameter_index);
  const std::string_view bytes = value.bytes();
  if (value.is_text()) {
    return sqlite3_bind_text64(handle(), parameter_index, bytes.data(), bytes.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  return sqlite3_bind_blob64(handle(), parameter_index, bytes.data(), bytes.size(), SQLITE_STATIC);
}

Statement::Statement(sqlite3* db, const std::string& sql) : db_(db) {
  sqlite3_stmt* handle = nullptr;
  check_result(db, sqlite3_prepare_v2(db, sql.c_str(), -1, &handle, nullptr));
  handle_.reset(handle);
}

void Statement::start(std::span<const Value> parameters) {
  if (sqlite3_stmt_busy(handle()) != 0) sqlite3_reset(handle());
  int parameter_index = 0;
  for (const Value value : parameters) bind(++parameter_index, value);
}

void Statement::finish(int code) {
  sqlite3_reset(handle());
  if (code != SQLITE_DONE) check_result(db_, code);
}

bool is_utf8(sqlite3* db) {
  bool utf8 = true;
  Statement(db, "SELECT CAST('a' AS BLOB)").query({}, [&utf8](const Statement& row) {
    utf8 = row[0].bytes().size() == 1;
  });
  return utf8;
}

}  // namespace hopper
