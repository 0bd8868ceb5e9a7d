#include "definition/sql_tokens.h"

#include <algorithm>

#include "sqlite/names.h"
#include "support/text.h"

namespace hopper {
namespace {

bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// The length of the white space or comment that `text` starts with, or 0.
std::size_t get_separator_length(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return is_space(text.front()) ? 1 : 0;
}

Token read_token(std::string_view text) {
  using enum Token::Kind;
  if (const std::size_t length = get_quoted_length(text)) {
    return {text.front() == '\'' ? kString : kQuotedName, text.substr(0, length)};
  }
  const bool is_number =
      is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  std::size_t length = 0;
  while (length < text.size() &&
         (is_word_character(text[length]) || (is_number && text[length] == '.'))) {
    ++length;
  }
  if (length == 0) return {kSymbol, text.substr(0, 1)};
  return {is_number ? kNumber : kWord, text.substr(0, length)};
}

}  // namespace

bool Token::matches(std::string_view word) const { return equals_ignoring_case(text, word); }

std::vector<Token> tokenize_sql(std::string_view sql) {
  std::vector<Token> tokens;
  bool follows_space = false;
  while (!sql.empty()) {
    std::size_t length = get_separator_length(sql);
    if (length == 0) {
      tokens.push_back(read_token(sql));
      tokens.back().follows_space = follows_space;
      length = tokens.back().text.size();
      follows_space = false;
    } else {
      follows_space = true;
    }
    sql.remove_prefix(length);
  }
  return tokens;
}

std::string join_tokens(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.follows_space && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

std::size_t find_closing_parenthesis(Tokens tokens, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].matches("(")) ++depth;
    if (tokens[i].matches(")") && --depth == 0) return i;
  }
  return tokens.size();
}

std::size_t find_top_level(Tokens tokens, std::string_view word) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].matches(word)) return i;
    if (tokens[i].matches("(")) i = find_closing_parenthesis(tokens, i);
  }
  return tokens.size();
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
  std::vector<Tokens> parts;
  if (tokens.empty()) return parts;
  for (;;) {
    const std::size_t comma = find_top_level(tokens, ",");
    parts.push_back(tokens.first(comma));
    if (comma == tokens.size()) return parts;
    tokens = tokens.subspan(comma + 1);
  }
}

bool is_call_at(Tokens tokens, std::size_t index) {
  return index + 1 < tokens.size() && tokens[index].kind == Token::Kind::kWord &&
         tokens[index + 1].matches("(");
}

Tokens get_call_arguments(Tokens tokens, std::size_t index) {
  return tokens.subspan(index + 2, find_closing_parenthesis(tokens, index + 1) - index - 2);
}

}  // namespace hopper
