#include "definition/expression.h"

#include <vector>

#include "sqlite/names.h"
#include "support/error.h"

namespace hopper {

Expression parse_expression(Tokens tokens, std::string_view argument) {
  if (tokens.empty()) {
    fail("an expression is missing in {}; write a column or an expression there",
         quote_text(argument));
  }
  Expression expression;
  const bool is_qualified = tokens.size() == 3 && tokens[0].is_name() && tokens[1].matches(".");
  if ((tokens.size() == 1 || is_qualified) && tokens.back().is_name()) {
    expression.column_name = unquote(tokens.back().text);
  }
  for (const Token& token : tokens) {
    if (token.follows_space && !expression.sql.empty()) expression.sql += ' ';
    if (!token.text.starts_with('"')) {
      expression.sql += token.text;
      continue;
    }
    // SQLite reads a misspelled name in double quotes as a string, but never one in backticks.
    expression.sql += '`';
    for (const char c : unquote(token.text)) expression.sql.append(c == '`' ? 2 : 1, c);
    expression.sql += '`';
  }
  return expression;
}

Expression parse_expression(std::string_view argument) {
  return parse_expression(tokenize_sql(argument), argument);
}

std::optional<std::string> take_alias(Tokens& tokens) {
  if (tokens.size() < 2 || !tokens[tokens.size() - 2].matches("as") ||
      (!tokens.back().is_name() && tokens.back().kind != Token::Kind::kString)) {
    return std::nullopt;
  }
  std::string name = unquote(tokens.back().text);
  tokens = tokens.first(tokens.size() - 2);
  return name;
}

}  // namespace hopper
