// Just enough of SQL's lexical rules to find calls, commas and keywords around users' expressions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hopper {

struct Token {
  enum class Kind : std::uint8_t { kWord, kQuotedName, kString, kNumber, kSymbol };

  Kind kind = Kind::kSymbol;
  std::string_view text;
  bool follows_space = false;  ///< White space or a comment precedes it.

  /// Whether it is this keyword, in any letter case, or this symbol.
  [[nodiscard]] bool matches(std::string_view word) const;
  [[nodiscard]] bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
};

using Tokens = std::span<const Token>;

/// The tokens refer to `sql`. Comments are dropped.
std::vector<Token> tokenize_sql(std::string_view sql);

/// The text of the tokens, with one space where they were apart.
std::string join_tokens(Tokens tokens);

/// The index of the `)` that closes the `(` at `open`, or `tokens.size()`.
std::size_t find_closing_parenthesis(Tokens tokens, std::size_t open);

/// The index of the first token outside parentheses that matches `word`, or `tokens.size()`.
std::size_t find_top_level(Tokens tokens, std::string_view word);

/// The parts between the commas outside parentheses. No tokens have no parts.
std::vector<Tokens> split_at_commas(Tokens tokens);

/// Whether the token at `index` is a word that is followed by `(`.
bool is_call_at(Tokens tokens, std::size_t index);

/// The tokens between the parentheses of that call.
Tokens get_call_arguments(Tokens tokens, std::size_t index);

}  // namespace hopper
