#include "definition/report_definition.h"

#include <set>

#include "definition/sql_tokens.h"
#include "sqlite/names.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

/// The tokens after `keywords`, without parentheses around all of them; nothing without `keywords`.
std::optional<Tokens> match_clause(Tokens tokens,
                                   std::initializer_list<std::string_view> keywords) {
  for (const std::string_view keyword : keywords) {
    if (tokens.empty() || !tokens[0].matches(keyword)) return std::nullopt;
    tokens = tokens.subspan(1);
  }
  const bool is_enclosed = !tokens.empty() && tokens[0].matches("(") &&
                           find_closing_parenthesis(tokens, 0) == tokens.size() - 1;
  return is_enclosed ? tokens.subspan(1, tokens.size() - 2) : tokens;
}

KeyDeclaration parse_key(Tokens tokens, std::string_view argument) {
  std::optional<std::string> name = take_alias(tokens);
  Expression expression = parse_expression(tokens, argument);
  if (!name) name = expression.column_name;
  if (!name && tokens.size() == 3 && tokens[0].is_name() && tokens[1].matches("collate")) {
    name = unquote(tokens[0].text);
  }
  if (!name) {
    fail("the key {} in {} needs a name; write a column without single quotes, or {} AS name",
         quote_text(expression.sql), quote_text(argument), expression.sql);
  }
  return {std::move(expression), std::move(*name)};
}

bool is_option(Tokens tokens) {
  if (tokens.size() == 1) return tokens[0].text.size() > 1 && tokens[0].text.contains('=');
  return tokens.size() > 1 && tokens[0].kind == Token::Kind::kWord && tokens[1].matches("=");
}

void parse_argument(const std::string& argument, ReportDefinition& definition) {
  const std::vector<Token> tokens = tokenize_sql(argument);
  if (is_option(tokens)) return definition.options.push_back(parse_plain_argument(argument));

  std::optional<Tokens> keys = match_clause(tokens, {"group_by"});
  if (!keys) keys = match_clause(tokens, {"group", "by"});
  if (keys) {
    if (!definition.keys.empty()) {
      fail("{} is a second list of keys; write one, as in group_by(a, b)", quote_text(argument));
    }
    for (const Tokens key : split_at_commas(*keys)) {
      definition.keys.push_back(parse_key(key, argument));
    }
  } else if (const std::optional<Tokens> condition = match_clause(tokens, {"where"})) {
    if (definition.where || split_at_commas(*condition).size() > 1) {
      fail("{} gives a second condition; write one, as in where(a AND b)", quote_text(argument));
    }
    definition.where = parse_expression(*condition, argument);
  } else {
    definition.measures.push_back(parse_measure_declaration(tokens));
  }
}

}  // namespace

ReportDefinition parse_report_definition(std::span<const std::string> arguments) {
  ReportDefinition definition;
  for (const std::string& argument : arguments) {
    parse_argument(argument, definition);
    if (definition.keys.size() > kMaxKeyCount) {
      fail("{} keys exceed the limit of {}; combine some into one expression",
           definition.keys.size(), kMaxKeyCount);
    }
    if (definition.measures.size() > kMaxMeasureCount) {
      fail("the measures exceed the limit of {}; split them over several tables", kMaxMeasureCount);
    }
  }
  return definition;
}

std::string parse_plain_argument(std::string_view argument) {
  std::string whole = unquote(join_tokens(tokenize_sql(argument)));
  Scanner words(trim(whole));
  if (equals_ignoring_case(words.take_letters(), "advance") && words.take_spaces() &&
      equals_ignoring_case(words.take_letters(), "by")) {
    return unquote(trim(words.rest()));
  }
  const std::size_t equals = whole.find('=');
  if (equals == std::string::npos) return whole;
  return whole.substr(0, equals + 1) + unquote(trim(std::string_view(whole).substr(equals + 1)));
}

void require_unique_names(std::span<const std::string> column_names) {
  std::set<std::string> seen;
  for (const std::string& name : column_names) {
    if (seen.insert(lowercase(name)).second) continue;
    fail("two columns would be named {}; give a key or a measure another name with AS",
         quote_text(name));
  }
}

}  // namespace hopper
