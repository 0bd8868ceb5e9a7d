#include "sqlite/statement_transaction.h"

#include <array>
#include <exception>

#include "support/error.h"

namespace hopper {
namespace {

constexpr const char* kName = "hopper_internal_write";

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void run_job(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  auto* job = static_cast<Job*>(sqlite3_value_pointer(values[0], kName));
  if (job == nullptr) return;
  try {
    job->work();
  } catch (...) {
    job->failure = std::current_exception();
    sqlite3_result_error_code(context, SQLITE_ERROR);
  }
}

constexpr std::array kFunctions{
    Function{.name = kName, .arity = 1, .call = run_job, .flags = SQLITE_DIRECTONLY}};

}  // namespace

StatementTransaction::StatementTransaction(sqlite3* db, const std::string& table,
                                           const std::string& column)
    : statement_(
          db, std::format("INSERT INTO {}({}) SELECT NULL WHERE {}(?1)", table, column, kName)) {}

void StatementTransaction::run(const std::function<void()>& work) {
  Job job{work, nullptr};
  sqlite3_stmt* handle = statement_.handle();
  check_result(sqlite3_db_handle(handle), sqlite3_bind_pointer(handle, 1, &job, kName, nullptr));
  try {
    statement_.run();
  } catch (...) {
    if (job.failure) std::rethrow_exception(job.failure);
    throw;
  }
}

std::span<const Function> StatementTransaction::get_functions() { return kFunctions; }

}  // namespace hopper
