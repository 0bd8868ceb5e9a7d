#pragma once

#include <set>
#include <string>

#include "definition/sql_tokens.h"

namespace hopper {

/// Unquoted and in lower case.
using NameSet = std::set<std::string>;

/// What the tokens of one statement, view or trigger step show without a full parse.
struct StatementSummary {
  explicit StatementSummary(Tokens tokens);

  NameSet names;    ///< Every token that can name a table.
  NameSet targets;  ///< The tables that it writes itself.
  /// An IN may compare under another collation than SQLite reports for it.
  bool has_collated_list = false;
  bool has_in_subquery = false;            ///< `x IN (SELECT …)` or `x IN table`.
  bool has_row_value_in_subquery = false;  ///< The same with `(x, y)` on the left.
  /// The table of its only FROM clause, if that has no other table and each condition on it
  /// compares a column with a literal, a parameter or a column of NEW or OLD. Otherwise empty.
  std::string constantly_filtered_table;
};

/// The name that a token stands for, as a `NameSet` holds it.
std::string fold_name(const Token& token);

bool has_common_name(const NameSet& a, const NameSet& b);

/// Whether the first token is a keyword that can begin a trigger step.
bool starts_statement(Tokens tokens);

}  // namespace hopper
