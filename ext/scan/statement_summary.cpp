#include "scan/statement_summary.h"

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include "sqlite/names.h"
#include "support/text.h"

namespace hopper {
namespace {

/// Reads tokens from the left. Each `take` consumes what it matched, and nothing otherwise.
class TokenReader {
 public:
  explicit TokenReader(Tokens tokens) : rest_(tokens) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool take(std::initializer_list<std::string_view> words) {
    return !done() &&
           std::ranges::any_of(words, [this](auto word) { return rest_[0].matches(word); }) &&
           advance();
  }

  /// The last part of `a.b.c`, or an empty string. SQLite accepts a string as a table's name.
  std::string take_qualified_name() {
    std::string name;
    while (!done() && (rest_[0].is_name() || rest_[0].kind == Token::Kind::kString)) {
      name = fold_name(rest_[0]);
      advance();
      if (!take({"."})) break;
    }
    return name;
  }

  /// A literal, a parameter, or a column of NEW or OLD.
  bool take_constant() {
    using enum Token::Kind;
    if (take({"NEW", "OLD"})) return take({"."}) && !take_qualified_name().empty();
    if (take({":", "@"})) return advance();
    const bool is_parameter = take({"?"});
    if (!is_parameter) take({"-"});
    const bool is_literal = !done() && (rest_[0].kind == kNumber || rest_[0].kind == kString ||
                                        rest_[0].text.starts_with('$') || rest_[0].matches("NULL"));
    return (is_literal && advance()) || is_parameter;
  }

 private:
  bool advance() {
    if (done()) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  Tokens rest_;
};

/// The table that is written by the clause that starts at `index`, or an empty string.
std::string find_target(Tokens tokens, std::size_t index) {
  TokenReader reader(tokens.subspan(index));
  if (reader.take({"INTO"})) return reader.take_qualified_name();
  if (reader.take({"DELETE"})) return reader.take({"FROM"}) ? reader.take_qualified_name() : "";
  // DROP TABLE deletes the rows first, which fires foreign-key actions.
  if (reader.take({"DROP"}) && reader.take({"TABLE"})) {
    if (reader.take({"IF"})) reader.take({"EXISTS"});
    return reader.take_qualified_name();
  }
  if (!reader.take({"UPDATE"}) || reader.take({"SET", "ON", "OF"})) return "";
  if (reader.take({"OR"})) reader.take({"ROLLBACK", "ABORT", "REPLACE", "FAIL", "IGNORE"});
  return reader.take_qualified_name();
}

bool take_constant_condition(TokenReader& reader) {
  if (reader.take_qualified_name().empty() || !reader.take({"=", "<", ">", "IS"})) return false;
  reader.take({"=", ">"});
  return reader.take_constant();
}

/// `clause` follows FROM.
std::string find_constantly_filtered_table(Tokens clause) {
  TokenReader reader(clause);
  const std::string table = reader.take_qualified_name();
  if (!reader.take({"WHERE"})) {
    reader.take({"AS"});
    reader.take_qualified_name();
    if (!reader.take({"WHERE"})) return "";
  }
  bool is_constant = take_constant_condition(reader);
  while (is_constant && reader.take({"AND"})) is_constant = take_constant_condition(reader);
  const bool is_complete =
      reader.done() || reader.take({")", ";", "ORDER", "LIMIT", "ON", "RETURNING"});
  return is_constant && is_complete ? table : "";
}

bool is_collated_list_at(Tokens tokens, std::size_t index) {
  return tokens[index].matches("IN") && is_call_at(tokens, index) &&
         std::ranges::any_of(get_call_arguments(tokens, index),
                             [](const Token& token) { return token.matches("COLLATE"); });
}

bool is_in_subquery_at(Tokens tokens, std::size_t index) {
  TokenReader reader(tokens.subspan(index));
  if (index == 0 || tokens[index - 1].matches("NOT") || !reader.take({"IN"})) return false;
  return !reader.take({"("}) || reader.take({"SELECT", "WITH", "VALUES"});
}

/// Whether the tokens end in parentheses that hold a list.
bool ends_with_row_value(Tokens tokens) {
  int depth = 0;
  for (const Token& token : std::views::reverse(tokens)) {
    depth += static_cast<int>(token.matches(")")) - static_cast<int>(token.matches("("));
    if (depth <= 0) return false;
    if (depth == 1 && token.matches(",")) return true;
  }
  return false;
}

}  // namespace

StatementSummary::StatementSummary(Tokens tokens) {
  std::size_t from_count = 0;
  // A table or alias named NEW or OLD has columns that are not constant.
  bool has_varying_row = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind == Token::Kind::kSymbol || tokens[i].kind == Token::Kind::kNumber) continue;
    const std::string& name = *names.insert(fold_name(tokens[i])).first;
    if (name == "new" || name == "old") {
      has_varying_row = has_varying_row || i + 1 == tokens.size() || !tokens[i + 1].matches(".");
    }
    if (const std::string target = find_target(tokens, i); !target.empty()) targets.insert(target);
    has_collated_list = has_collated_list || is_collated_list_at(tokens, i);
    if (is_in_subquery_at(tokens, i)) {
      has_in_subquery = true;
      has_row_value_in_subquery = has_row_value_in_subquery || ends_with_row_value(tokens.first(i));
    }
    if (tokens[i].matches("FROM") && i > 0 && !tokens[i - 1].matches("DELETE")) {
      constantly_filtered_table =
          ++from_count == 1 ? find_constantly_filtered_table(tokens.subspan(i + 1)) : "";
    }
  }
  // SQLite rewrites `x = a COLLATE c OR x = b COLLATE c` as an IN under the collation of x.
  if (names.contains("collate") && names.contains("or")) has_collated_list = true;
  const std::size_t from = find_top_level(tokens, "FROM");
  const bool is_update_join = find_top_level(tokens, "SET") < from && from < tokens.size();
  if (has_varying_row || is_update_join) constantly_filtered_table.clear();
}

std::string fold_name(const Token& token) { return lowercase(unquote(token.text)); }

bool has_common_name(const NameSet& a, const NameSet& b) {
  return std::ranges::any_of(a, [&b](const std::string& name) { return b.contains(name); });
}

bool starts_statement(Tokens tokens) {
  return TokenReader(tokens).take(
      {"SELECT", "VALUES", "WITH", "INSERT", "REPLACE", "UPDATE", "DELETE"});
}

}  // namespace hopper
