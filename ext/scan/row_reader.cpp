#include "scan/row_reader.h"

#include <array>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr const char* kRowReaderName = "hopper_internal_read_rows";

/// Of the innermost running reader. Null while a callback runs.
RowReader::Callback*& get_active_callback() {
  thread_local RowReader::Callback* callback = nullptr;
  return callback;
}

void pass_row_to_callback(sqlite3_context* context, int count, sqlite3_value** values) {
  RowReader::Callback*& active_callback = get_active_callback();
  RowReader::Callback* callback = active_callback;
  if (callback == nullptr || callback->column_count != count) {
    return sqlite3_result_error(context, "hopper_internal_read_rows is internal to hopper", -1);
  }
  active_callback = nullptr;
  try {
    callback->visit(callback->context, {count, values});
  } catch (...) {
    callback->error = std::current_exception();
    sqlite3_result_error_code(context, SQLITE_ERROR);
  }
  active_callback = callback;
}

constexpr std::array kRowReaderFunctions{Function{.name = kRowReaderName,
                                                  .arity = kAnyArity,
                                                  .step = pass_row_to_callback,
                                                  .final = [](sqlite3_context* /*context*/) {},
                                                  .flags = SQLITE_DIRECTONLY}};

std::string format_reader_sql(std::span<const std::string> columns, std::string_view from_clause,
                              std::string_view order_clause, bool is_aggregate) {
  std::string terms;
  std::string aliases;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    terms += std::format("{}{} AS c{}", i == 0 ? "" : ", ", columns[i], i);
    aliases += std::format("{}c{}", i == 0 ? "" : ", ", i);
  }
  std::string query = std::format("SELECT {} {} {}", terms, from_clause, order_clause);
  // SQLite flattens the subquery unless it is ordered, and keeps the order for this aggregate.
  return is_aggregate ? std::format("SELECT {}({}) FROM ({})", kRowReaderName, aliases, query)
                      : query;
}

}  // namespace

RowReader::RowReader(sqlite3* db, std::span<const std::string> columns,
                     std::string_view from_clause, std::string_view order_clause)
    : column_count_(static_cast<int>(columns.size())),
      is_aggregate_(column_count_ <= sqlite3_limit(db, SQLITE_LIMIT_FUNCTION_ARG, -1)),
      statement_(db, format_reader_sql(columns, from_clause, order_clause, is_aggregate_)) {}

void RowReader::run(std::span<const Value> parameters, Callback& callback) {
  if (!is_aggregate_) {
    std::vector<sqlite3_value*> values(static_cast<std::size_t>(column_count_));
    return statement_.query(parameters, [&](const Statement& row) {
      for (int i = 0; i < column_count_; ++i) {
        values[static_cast<std::size_t>(i)] = sqlite3_column_value(row.handle(), i);
      }
      callback.visit(callback.context, {column_count_, values.data()});
    });
  }
  Callback* const outer_callback = std::exchange(get_active_callback(), &callback);
  try {
    statement_.run(parameters);
  } catch (...) {
    if (!callback.error) callback.error = std::current_exception();
  }
  get_active_callback() = outer_callback;
  if (callback.error) std::rethrow_exception(callback.error);
}

std::size_t RowReader::take_full_scan_step_count() {
  return static_cast<unsigned>(
      sqlite3_stmt_status(statement_.handle(), SQLITE_STMTSTATUS_FULLSCAN_STEP, 1));
}

std::span<const Function> get_row_reader_functions() { return kRowReaderFunctions; }

}  // namespace hopper
