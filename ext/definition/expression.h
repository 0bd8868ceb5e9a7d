#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "definition/sql_tokens.h"

namespace hopper {

/// A SQL expression with balanced parentheses and no comments.
struct Expression {
  std::string sql;
  std::optional<std::string> column_name;  ///< Unquoted, if the expression is just a name.
};

/// `argument` is the text that an error quotes.
Expression parse_expression(Tokens tokens, std::string_view argument);

/// A time or another argument that is one expression.
Expression parse_expression(std::string_view argument);

/// Removes a final `AS name` from `tokens`, and returns the name.
std::optional<std::string> take_alias(Tokens& tokens);

}  // namespace hopper
