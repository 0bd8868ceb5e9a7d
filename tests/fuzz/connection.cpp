#include "fuzz/connection.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <format>

#include "hopper.h"

namespace hopper::fuzz {
namespace {

// A few valid inputs ask for millions of windows, or for huge strings.
constexpr int kInstructionsPerProgressCall = 100;
constexpr int kMaxProgressCalls = 2000;
constexpr int kMaxValueBytes = 100'000;

constexpr std::array kExpectedErrorCodes{SQLITE_CONSTRAINT, SQLITE_CORRUPT,  SQLITE_ERROR,
                                         SQLITE_INTERRUPT,  SQLITE_MISMATCH, SQLITE_TOOBIG};

void bind_field(sqlite3_stmt* statement, int parameter_index, const std::string& field) {
  if (field.starts_with('&')) {
    sqlite3_bind_blob64(statement, parameter_index, &field[1], field.size() - 1, nullptr);
  } else if (!field.starts_with('#')) {
    sqlite3_bind_text64(statement, parameter_index, field.data(), field.size(), nullptr,
                        SQLITE_UTF8);
  } else if (field.find_first_of(".e") == std::string::npos) {
    sqlite3_bind_int64(statement, parameter_index, std::strtoll(&field[1], nullptr, 10));
  } else {
    sqlite3_bind_double(statement, parameter_index, std::strtod(&field[1], nullptr));
  }
}

std::string read_field(sqlite3_stmt* statement, int column_index) {
  const int type = sqlite3_column_type(statement, column_index);
  if (type == SQLITE_FLOAT) {
    return std::format("#{:.17e}", sqlite3_column_double(statement, column_index));
  }
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column_index));
  const std::string content(bytes, bytes + sqlite3_column_bytes(statement, column_index));
  return (type == SQLITE_BLOB ? "&" : type == SQLITE_INTEGER ? "#" : "") + content;
}

}  // namespace

Fields split_fields(std::string_view input, std::size_t max_count) {
  Fields fields;
  while (fields.size() + 1 < max_count && input.contains('|')) {
    fields.emplace_back(input.substr(0, input.find('|')));
    input.remove_prefix(fields.back().size() + 1);
  }
  fields.emplace_back(input);
  return fields;
}

void report_finding(std::string_view message) {
  std::fputs(std::format("finding: {}\n", message).c_str(), stderr);
  std::abort();
}

Connection::Connection() {
  sqlite3_auto_extension(reinterpret_cast<void (*)()>(sqlite3_hopper_init));
  if (sqlite3_open(":memory:", &db_) != SQLITE_OK) report_finding(sqlite3_errmsg(db_));
  sqlite3_limit(db_, SQLITE_LIMIT_LENGTH, kMaxValueBytes);
}

Connection::Connection(const std::string& setup_sql) : Connection() {
  if (sqlite3_exec(db_, setup_sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    report_finding(sqlite3_errmsg(db_));
  }
}

Connection::Connection(const Connection& other) : Connection() {
  sqlite3_backup* backup = sqlite3_backup_init(db_, "main", other.db_, "main");
  sqlite3_backup_step(backup, -1);
  if (sqlite3_backup_finish(backup) != SQLITE_OK) report_finding(sqlite3_errmsg(db_));
}

Connection::~Connection() {
  // A statement that hopper has leaked keeps the connection open.
  if (sqlite3_close(db_) != SQLITE_OK) std::abort();
}

Result Connection::execute(const std::string& sql, const Fields& parameters) {
  remaining_progress_calls_ = kMaxProgressCalls;
  const auto count_down = [](void* count) { return --*static_cast<int*>(count) < 0 ? 1 : 0; };
  sqlite3_progress_handler(db_, kInstructionsPerProgressCall, count_down,
                           &remaining_progress_calls_);

  Fields fields;
  sqlite3_stmt* statement = nullptr;
  int code = sqlite3_prepare_v2(db_, sql.c_str(), -1, &statement, nullptr);
  if (code == SQLITE_OK) {
    for (int index = 0; const std::string& field : parameters) {
      bind_field(statement, ++index, field);
    }
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
      for (int i = 0; i < sqlite3_column_count(statement); ++i) {
        fields.push_back(read_field(statement, i));
      }
    }
  }
  const std::string message = sqlite3_errmsg(db_);
  sqlite3_finalize(statement);
  if (code == SQLITE_DONE) return fields;
  if (!std::ranges::contains(kExpectedErrorCodes, code)) {
    report_finding(std::format("result code {} ({}) from: {}", code, message, sql));
  }
  return std::unexpected(message);
}

Fields Connection::query(const std::string& sql, const Fields& parameters) {
  const Result result = execute(sql, parameters);
  if (!result) report_finding(std::format("{} from: {}", result.error(), sql));
  return *result;
}

}  // namespace hopper::fuzz
