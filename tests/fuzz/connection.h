// An in-memory database with hopper, for fuzz targets.
#pragma once

#include <sqlite3.h>

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace hopper::fuzz {

/// SQL values. A field is an INTEGER or REAL after `#`, a BLOB after `&`, and otherwise text.
using Fields = std::vector<std::string>;

/// The fields of all rows of a result, or the error message.
using Result = std::expected<Fields, std::string>;

/// Splits `input` at `|` into at most `max_count` fields, of which the last takes the remainder.
Fields split_fields(std::string_view input, std::size_t max_count = 8);

/// Prints `message` and aborts, which libFuzzer records as a finding.
[[noreturn]] void report_finding(std::string_view message);

class Connection {
 public:
  Connection();
  /// Runs `setup_sql`, which must succeed.
  explicit Connection(const std::string& setup_sql);
  /// Copies the database of `other`, as if opening its file.
  Connection(const Connection& other);
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Runs the first statement of `sql` with ?1 bound to the first field, and interrupts it if it is
  /// long. A result code that no input can justify, such as SQLITE_MISUSE, is a finding.
  Result execute(const std::string& sql, const Fields& parameters = {});

  /// Like `execute`, but any error is a finding.
  Fields query(const std::string& sql, const Fields& parameters = {});

 private:
  sqlite3* db_ = nullptr;
  int remaining_progress_calls_ = 0;
};

}  // namespace hopper::fuzz
