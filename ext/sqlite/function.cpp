#include "sqlite/function.h"

#include "support/error.h"

namespace hopper {
namespace {

using function_detail::Registration;

/// False if SQLite is busy.
bool define_function(sqlite3* db, const Function& function) {
  auto* data = new Registration{function.name, nullptr, function.data, function.signature};
  const auto destroy = [](void* pointer) { delete static_cast<Registration*>(pointer); };
  const int flags = SQLITE_UTF8 | function.flags;
  // SQLite destroys the data also when it fails.
  const int code = function.call != nullptr
                       ? sqlite3_create_function_v2(db, function.name, function.arity, flags, data,
                                                    function.call, nullptr, nullptr, destroy)
                       : sqlite3_create_window_function(db, function.name, function.arity, flags,
                                                        data, function.step, function.final,
                                                        function.value, function.inverse, destroy);
  if (code != SQLITE_BUSY) check_result(db, code);
  return code != SQLITE_BUSY;
}

void report_wrong_arity(sqlite3_context* context) noexcept {
  try {
    const std::string_view signature =
        static_cast<Registration*>(sqlite3_user_data(context))->signature;
    fail("wrong number of arguments{}{}", signature.empty() ? "" : "; call ", signature);
  } catch (...) {
    function_detail::report_exception_in(context);
  }
}

/// The overload that SQLite picks for a call that matches no other.
Function make_wrong_arity_overload(Function function) {
  Function::Callback* const fail_call = [](sqlite3_context* context, int, sqlite3_value**) {
    report_wrong_arity(context);
  };
  function.arity = kAnyArity;
  if (function.call != nullptr) {
    function.call = fail_call;
  } else {
    function.step = function.inverse = fail_call;
    function.value = function.final = report_wrong_arity;
  }
  return function;
}

}  // namespace

bool try_register_function(sqlite3* db, const Function& function) {
  // Under SELECT load_extension(), SQLite refuses to redefine even a built-in. It no longer sees
  // the built-in once the name has any definition on the connection, so this overload comes first.
  if (function.arity != kAnyArity) define_function(db, make_wrong_arity_overload(function));
  return define_function(db, function);
}

void function_detail::report_exception_in(sqlite3_context* context) noexcept {
  char* message = nullptr;
  const int code =
      report_exception(static_cast<Registration*>(sqlite3_user_data(context))->name, &message);
  if (code == SQLITE_NOMEM) return sqlite3_result_error_nomem(context);
  sqlite3_result_error(context, message != nullptr ? message : sqlite3_errstr(code), -1);
  sqlite3_result_error_code(context, code);
  sqlite3_free(message);
}

}  // namespace hopper
