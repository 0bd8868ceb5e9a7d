// SQL functions from C++ classes.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "sqlite/api.h"
#include "sqlite/error_translation.h"
#include "sqlite/values.h"

namespace hopper {

/// Takes any number of arguments, and checks them itself.
constexpr int kAnyArity = -1;

/// A function's callbacks.
struct Function {
  using Callback = void(sqlite3_context*, int, sqlite3_value**);
  using Reader = void(sqlite3_context*);

  const char* name = nullptr;
  int arity = 0;
  Callback* call = nullptr;
  Callback* step = nullptr;
  Callback* inverse = nullptr;
  Reader* value = nullptr;
  Reader* final = nullptr;
  int flags = SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
  /// Such as `percentile(x, percent)`, for error messages.
  std::string_view
      signature{};  // NOLINT(readability-redundant-member-init): optional when designated.
  const void* data = nullptr;  ///< For callbacks that several functions share.
};

/// Registers the function. False if a running statement keeps SQLite from replacing one of the same
/// name that an extension has defined.
bool try_register_function(sqlite3* db, const Function& function);

namespace function_detail {

/// The user data of a function on one connection.
struct Registration {
  const char* name;
  std::shared_ptr<void> state;
  const void* data = nullptr;
  std::string_view signature;
};

/// Called in a `catch`: makes the exception the function's error.
void report_exception_in(sqlite3_context* context) noexcept;

template <class State>
State* make_state(sqlite3_context* context) {
  if constexpr (std::is_constructible_v<State, sqlite3_context*>) {
    return new State(context);
  } else if constexpr (std::is_constructible_v<State, sqlite3*>) {
    return new State(sqlite3_context_db_handle(context));
  } else {
    return new State;
  }
}

/// Runs `body` on the aggregate's state, made on first use. An exception discards the state, so
/// the finalizer that SQLite still runs has nothing half-changed to read and no work to do.
template <class State, class Body>
[[gnu::always_inline]] inline void with_state(sqlite3_context* context, bool is_final,
                                              Body body) noexcept {
  auto* slot = static_cast<State**>(sqlite3_aggregate_context(context, sizeof(State*)));
  if (slot == nullptr) return sqlite3_result_error_nomem(context);
  try {
    if (*slot == nullptr) *slot = make_state<State>(context);
    body(**slot);
  } catch (...) {
    report_exception_in(context);
    is_final = true;
  }
  if (is_final) delete std::exchange(*slot, nullptr);
}

template <class State>
void step(sqlite3_context* context, int count, sqlite3_value** values) {
  with_state<State>(context, false, [=](State& state) { state.add({count, values}); });
}

template <class State>
void inverse(sqlite3_context* context, int count, sqlite3_value** values) {
  with_state<State>(context, false, [=](State& state) { state.remove({count, values}); });
}

template <class State, auto kRead, bool kIsFinal>
void read(sqlite3_context* context) {
  with_state<State>(context, kIsFinal, [=](State& state) { std::invoke(kRead, state, context); });
}

}  // namespace function_detail

/// The `Function::data` of the function that is being called.
inline const void* get_function_data(sqlite3_context* context) {
  return static_cast<function_detail::Registration*>(sqlite3_user_data(context))->data;
}

/// A scalar function. One `Body` lives as long as the connection, and is called as
/// `Value body(Arguments, sqlite3_context*)`.
template <class Body>
constexpr Function scalar(const char* name, int arity) {
  const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
    try {
      auto& state = static_cast<function_detail::Registration*>(sqlite3_user_data(context))->state;
      if (!state) state = std::make_shared<Body>();
      set_result(context, (*static_cast<Body*>(state.get()))({count, values}, context));
    } catch (...) {
      function_detail::report_exception_in(context);
    }
  };
  return {.name = name, .arity = arity, .call = call};
}

/// An aggregate. `State` has `add(Arguments)`, and its constructor may take the connection. `kRead`
/// sets the result from a state and the context. Without rows, it reads a new state.
template <class State, auto kRead>
constexpr Function aggregate(const char* name, int arity) {
  return {.name = name,
          .arity = arity,
          .step = function_detail::step<State>,
          .final = function_detail::read<State, kRead, true>};
}

/// An aggregate that also slides: `State` has `remove(Arguments)` too.
template <class State, auto kRead, auto kReadFinal = kRead>
constexpr Function window_function(const char* name, int arity) {
  Function function = aggregate<State, kReadFinal>(name, arity);
  function.inverse = function_detail::inverse<State>;
  function.value = function_detail::read<State, kRead, false>;
  return function;
}

}  // namespace hopper
