#include "columnstore/requirements.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

/// SQLite notices only at run time that one of its date functions reads the clock or the zone.
bool reads_clock(Tokens tokens, std::size_t call) {
  constexpr std::array kDateFunctions{"date",      "time",     "datetime", "julianday",
                                      "unixepoch", "strftime", "timediff"};
  if (!is_call_at(tokens, call) || std::ranges::none_of(kDateFunctions, [&](const char* name) {
        return tokens[call].matches(name);
      })) {
    return false;
  }
  const auto is_string = [](const Token& token, std::string_view prefix) {
    return token.kind == Token::Kind::kString &&
           starts_with_ignoring_case(token.text.substr(1), prefix);
  };
  const Tokens arguments = get_call_arguments(tokens, call);
  const std::vector<Tokens> parts = split_at_commas(arguments);
  const std::size_t time_index = tokens[call].matches("strftime") ? 1 : 0;
  if (parts.size() <= time_index || is_string(parts[time_index].front(), "subsec")) return true;
  return std::ranges::any_of(arguments, [&](const Token& token) {
    return is_string(token, "now'") || is_string(token, "localtime'") || is_string(token, "utc'");
  });
}

}  // namespace

void require_copyable_source(const TableName& view, const Source& source) {
  if (source.rowid_name.empty()) {
    fail(
        "columnstore=on needs an ordinary table with rowids, and {} is {}; remove the option, or "
        "copy the rows into such a table",
        quote_text(source.table.name), source.is_view ? "a view" : "a table without them");
  }
  if (!equals_ignoring_case(view.schema, source.table.schema)) {
    fail(
        "columnstore=on needs triggers that all writers of the table {} run; create the view in "
        "its schema {}, or remove the option",
        quote_text(source.table.name), quote_text(source.table.schema));
  }
}

void require_row_expression(sqlite3* db, const Source& source, const Expression& expression) {
  const auto fail_dependent = [&expression](std::string_view reason) {
    fail(
        "columnstore=on needs expressions that depend on the row alone, and {} {}; move that part "
        "to the query, or remove the option",
        quote_text(expression.sql), reason);
  };
  if (expression.column_name && source.find_named_column(*expression.column_name) != nullptr)
    return;
  try {
    // The condition of a partial index has the same rule. The statement is never run.
    const Statement check(
        db, std::format("CREATE INDEX {} ON {}({}) WHERE ({})",
                        TableName{source.table.schema, "hopper expression check"}.sql(),
                        quote_name(source.table.name), quote_name(source.columns[0].name),
                        expression.sql));
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR) throw;
    fail_dependent("has a subquery or a function that is not deterministic");
  }
  const std::vector<Token> tokens = tokenize_sql(expression.sql);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (reads_clock(tokens, i)) fail_dependent("reads the machine's clock or time zone");
  }
}

}  // namespace hopper
