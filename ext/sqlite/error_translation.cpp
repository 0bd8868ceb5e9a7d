#include "sqlite/error_translation.h"

#include <chrono>
#include <functional>
#include <memory>
#include <new>

#include "sqlite/statement.h"

namespace hopper {
namespace {

/// Identifies the message that `report_exception` last wrote.
struct ReportedMessage {
  std::size_t hash = 0;
  std::size_t innermost_prefix_offset = 0;
};

thread_local constinit ReportedMessage last_reported;

char* format_message(std::string_view prefix, std::string_view text) {
  const bool is_nested = is_nested_hopper_error(text);
  if (is_nested) text.remove_prefix(last_reported.innermost_prefix_offset);
  if (is_nested && text.starts_with(prefix) && text.substr(prefix.size()).starts_with(": ")) {
    prefix = "";
  }
  const char* separator = prefix.empty() ? "" : ": ";
  char* message = sqlite3_mprintf("%.*s%s%.*s", static_cast<int>(prefix.size()), prefix.data(),
                                  separator, static_cast<int>(text.size()), text.data());
  if (message == nullptr) return nullptr;
  last_reported = {std::hash<std::string_view>()(message),
                   is_nested && !prefix.empty() ? prefix.size() + 2 : 0};
  return message;
}

/// Reaches the progress handler by running VM instructions. SQLite counts them for each statement
/// across its runs, so the statement is kept. Every version also interrupts a statement that starts
/// after `sqlite3_interrupt`, while only 3.41 and later can be asked.
class ProgressProbe {
 public:
  explicit ProgressProbe(sqlite3* db) : db_(db) {}

  void operator()() {
    // The fastest loops would otherwise spend a tenth of their time here.
    const auto now = std::chrono::steady_clock::now();
    if (statement_ && now - last_run_ < kMinInterval) return;
    last_run_ = now;
    try {
      if (!statement_) statement_ = std::make_shared<Statement>(db_, kSql);
      statement_->run();
    } catch (const SqliteError& error) {
      // A limit or an authorizer that rejects the probe must not fail the user's statement.
      if (error.code() == SQLITE_INTERRUPT || (error.code() & 0xFF) == SQLITE_NOMEM) throw;
    }
  }

 private:
  // About 1,000 instructions, the interval that hosts usually give their handler.
  static constexpr const char* kSql =
      "WITH n(i) AS (VALUES (1), (2), (3), (4), (5), (6), (7)) "
      "SELECT 1 FROM n AS a, n AS b, n AS c WHERE a.i + b.i < -c.i";
  static constexpr std::chrono::milliseconds kMinInterval{2};

  sqlite3* db_;
  std::shared_ptr<Statement> statement_;
  std::chrono::steady_clock::time_point last_run_;
};

}  // namespace

void check_result(sqlite3* db, int code) {
  if (code == SQLITE_OK) return;
  const int extended = sqlite3_extended_errcode(db);
  if ((extended & 0xFF) == (code & 0xFF)) throw SqliteError(extended, sqlite3_errmsg(db));
  throw SqliteError(code, sqlite3_errstr(code));
}

bool is_nested_hopper_error(std::string_view message) noexcept {
  return std::hash<std::string_view>()(message) == last_reported.hash;
}

int report_exception(std::string_view name, char** message) noexcept {
  const auto report = [&](int code, const char* what) {
    sqlite3_free(*message);
    *message = nullptr;
    if ((code & 0xFF) == SQLITE_NOMEM) return SQLITE_NOMEM;
    if (code == SQLITE_INTERRUPT) return code;
    *message = format_message(name, what);
    return *message != nullptr ? code : SQLITE_NOMEM;
  };
  try {
    throw;
  } catch (const SqliteError& error) {
    return report(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return report(SQLITE_NOMEM, "");
  } catch (const std::exception& error) {
    return report(SQLITE_ERROR, error.what());
  } catch (...) {
    return report(SQLITE_ERROR, "unknown exception");
  }
}

InterruptChecker make_interrupt_checker(sqlite3* db) { return InterruptChecker(ProgressProbe(db)); }

}  // namespace hopper
