// SQL functions that only report an error, for the measures that exist only in views. SQLite's own
// "no such function" would not say where they are available.

#include <deque>
#include <string>
#include <vector>

#include "functions/registry.h"
#include "measure/registry.h"
#include "support/error.h"

namespace hopper {
namespace {

struct UnavailableMeasure {
  explicit UnavailableMeasure(sqlite3_context* context) {
    const auto& definition = *static_cast<const MeasureDefinition*>(get_function_data(context));
    fail(
        "this measure needs the rows' times, which a SQL function does not have; declare it in a "
        "view, as in CREATE VIRTUAL TABLE report USING {}(source, time, '1 hour', {}(x))",
        definition.is_rolling_only ? "rolling_view" : "tumbling_view", definition.name);
  }

  void add(Arguments /*arguments*/) {}
  void remove(Arguments /*arguments*/) {}
  void write_result(sqlite3_context* /*context*/) {}
};

bool is_view_only(const MeasureDefinition& definition) {
  // These two are also window functions with a frame: one of hopper's, and one of SQLite's.
  if (definition.name == "locf" || definition.name == "lag") return false;
  return !definition.is_sql_function &&
         (definition.is_rolling_only || definition.required_context != EventContext::kFrameOnly);
}

struct ViewOnlyFunctions {
  ViewOnlyFunctions() {
    for (const MeasureDefinition* definition : get_all_measures()) {
      if (!is_view_only(*definition)) continue;
      Function function = window_function<UnavailableMeasure, &UnavailableMeasure::write_result>(
          names.emplace_back(definition->name).c_str(), kAnyArity);
      function.data = definition;
      // SQLite prefers an exact arity and the database's encoding, so an application's function of
      // the same name, such as `rate`, is neither replaced nor hidden.
      function.flags |= SQLITE_UTF16BE;
      functions.push_back(function);
    }
  }

  std::deque<std::string> names;  // Null-terminated, at stable addresses.
  std::vector<Function> functions;
};

}  // namespace

std::span<const Function> get_view_only_functions() {
  static const ViewOnlyFunctions view_only;
  return view_only.functions;
}

}  // namespace hopper
