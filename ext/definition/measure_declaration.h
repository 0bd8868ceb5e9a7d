#pragma once

#include <optional>
#include <string>
#include <vector>

#include "definition/expression.h"
#include "definition/sql_tokens.h"
#include "measure/measure.h"

namespace hopper {

/// `f(inputs…, parameters…) [FILTER (WHERE filter)] [OVER size] [OFFSET offset] [AS name]`.
struct MeasureDeclaration {
  std::string text;  ///< The whole argument, for error messages.
  MeasureCall call;
  std::vector<Expression> inputs;
  std::optional<Expression> filter;
  std::optional<std::string> over;    ///< Unquoted.
  std::optional<std::string> offset;  ///< Unquoted.
  std::string name;
};

MeasureDeclaration parse_measure_declaration(Tokens tokens);

}  // namespace hopper
