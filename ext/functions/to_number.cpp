// to_number(x [, decimal_mark]): x as a number, or NULL if it is not one.

#include <array>
#include <optional>

#include "arguments/formatted_number.h"
#include "arguments/number.h"
#include "functions/registry.h"
#include "support/error.h"

namespace hopper {
namespace {

DecimalMark read_decimal_mark(Value mark) {
  if (mark == Value::text(".")) return DecimalMark::kPoint;
  if (mark == Value::text(",")) return DecimalMark::kComma;
  fail("decimal mark {} is not known; use '.' or ','", describe(mark));
}

struct ToNumber {
  Value operator()(Arguments arguments, sqlite3_context* /*context*/) const {
    const Value x = arguments[0];
    const DecimalMark mark =
        arguments.size() > 1 ? read_decimal_mark(arguments[1]) : DecimalMark::kUnspecified;
    if (!x.is_text()) return x.is_number() ? read_number(x) : Value();
    if (mark != DecimalMark::kComma) {
      if (const std::optional<Value> number = parse_number(x.bytes())) return *number;
    }
    if (const auto number = parse_formatted_number(x.bytes(), mark)) return *number;
    if (mark != DecimalMark::kUnspecified) return {};
    // NULL for text that needs a decimal mark would silently drop values such as those from 1,000
    // up.
    return suggest_to_number_calls(x.bytes()).empty() ? Value() : read_number(x);
  }
};

constexpr Function define_to_number(int arity) {
  Function function = scalar<ToNumber>("to_number", arity);
  function.signature = "to_number(x [, decimal_mark])";
  return function;
}

constexpr std::array kToNumberFunctions{define_to_number(1), define_to_number(2)};

}  // namespace

std::span<const Function> get_to_number_functions() { return kToNumberFunctions; }

}  // namespace hopper
