#include "scan/source.h"

#include <algorithm>
#include <utility>

#include "definition/sql_tokens.h"
#include "scan/column_types.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

std::optional<TableName> find_table(sqlite3* db, const std::vector<std::string>& schemas,
                                    const std::string& name) {
  for (const std::string& schema : schemas) {
    if (get_table_kind(db, {schema, name}) != TableKind::kMissing) return TableName{schema, name};
  }
  return std::nullopt;
}

std::optional<std::size_t> find_column(const std::vector<SourceColumn>& columns,
                                       std::string_view name) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (equals_ignoring_case(columns[i].name, name)) return i;
  }
  return std::nullopt;
}

/// The PRIMARY KEY of a CREATE TABLE statement.
struct DeclaredKey {
  std::vector<PrimaryKeyTerm> terms;
  bool is_column_constraint = false;
};

PrimaryKeyTerm parse_key_term(Tokens tokens, const std::vector<SourceColumn>& columns) {
  while (tokens.size() > 1 && tokens.front().matches("(")) tokens = tokens.subspan(1);
  const std::size_t column = find_column(columns, unquote(tokens.front().text)).value_or(0);
  const std::size_t collate = find_top_level(tokens, "COLLATE");
  return {
      column,
      collate + 1 < tokens.size() ? unquote(tokens[collate + 1].text) : columns[column].collation,
      find_top_level(tokens.subspan(1), "DESC") < tokens.size() - 1};
}

DeclaredKey parse_primary_key(Tokens body, const std::vector<SourceColumn>& columns) {
  const std::vector<Tokens> definitions = split_at_commas(body);
  DeclaredKey key;
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    const std::size_t primary = find_top_level(definitions[i], "PRIMARY");
    if (primary + 1 >= definitions[i].size()) continue;
    const Tokens rest = definitions[i].subspan(primary + 2);
    key.is_column_constraint = i < columns.size();
    if (key.is_column_constraint) {
      key.terms = {{i, columns[i].collation, !rest.empty() && rest.front().matches("DESC")}};
      break;
    }
    for (const Tokens term : split_at_commas(get_call_arguments(definitions[i], primary + 1))) {
      key.terms.push_back(parse_key_term(term, columns));
    }
  }
  return key;
}

void describe_key(sqlite3* db, Source& source) {
  const std::string sql = get_table_sql(db, source.table).value_or("");
  const std::vector<Token> all_tokens = tokenize_sql(sql);
  const Tokens tokens = all_tokens;
  const std::size_t open = find_top_level(tokens, "(");
  const std::size_t close = find_closing_parenthesis(tokens, open);
  if (close == tokens.size()) return;
  DeclaredKey key = parse_primary_key(tokens.subspan(open + 1, close - open - 1), source.columns);
  if (const Tokens options = tokens.subspan(close + 1);
      find_top_level(options, "WITHOUT") < options.size()) {
    source.primary_key = std::move(key.terms);
    return;
  }
  // "CREATE TABLE", section 5: a column that is INTEGER PRIMARY KEY DESC is no alias of the rowid.
  if (key.terms.size() == 1 && !(key.is_column_constraint && key.terms[0].is_descending)) {
    const std::string& name = source.columns[key.terms[0].column].name;
    if (equals_ignoring_case(get_declared_type(db, source.table, name), "INTEGER")) {
      source.rowid_column = key.terms[0].column;
      source.rowid_name = quote_name(name);
    }
  }
  for (const std::string_view alias : {"oid", "_rowid_", "rowid"}) {
    if (!find_column(source.columns, alias)) source.rowid_name = alias;
  }
}

}  // namespace

std::vector<std::string> list_attached_schemas(sqlite3* db) {
  std::vector<std::string> schemas;
#if SQLITE_VERSION_NUMBER >= 3039000
  if (sqlite3_libversion_number() >= 3'039'000) {
    for (int i = 2; sqlite3_db_name(db, i) != nullptr; ++i) {
      schemas.emplace_back(sqlite3_db_name(db, i));
    }
    return schemas;
  }
#endif
  try {
    Statement(db, "PRAGMA database_list").query({}, [&](const Statement& row) {
      if (row[0].as_integer() >= 2) schemas.emplace_back(row[1].bytes());
    });
  } catch (const SqliteError& error) {
    // Under an authorizer that denies pragmas, `schema.table` still resolves.
    if (error.code() != SQLITE_AUTH) throw;
  }
  return schemas;
}

TableName resolve_source_name(sqlite3* db, const std::string& home_schema,
                              std::string_view written) {
  const bool is_temp = equals_ignoring_case(home_schema, "temp");
  std::vector<std::string> schemas{home_schema};
  if (is_temp) {
    schemas.emplace_back("main");
    for (std::string& schema : list_attached_schemas(db)) schemas.push_back(std::move(schema));
  }
  // A table of that whole name takes precedence over `schema.table`.
  std::optional<TableName> table = find_table(db, schemas, unquote(written));
  std::optional rest = written;
  const std::string qualifier = unquote(take_until_separator(rest, '.'));
  if (!table && rest &&
      (equals_ignoring_case(qualifier, home_schema) ||
       (is_temp && sqlite3_db_readonly(db, qualifier.c_str()) >= 0))) {
    table = find_table(db, {qualifier}, unquote(trim(*rest)));
  }
  if (table) return *table;
  fail(
      "no such table or view: {} in schema {}; create it there, or make this table TEMP to read "
      "from another schema",
      quote_text(unquote(written)), quote_text(home_schema));
}

Source::Source(sqlite3* db, TableName name) : table(std::move(name)) {
  const TableKind kind = get_table_kind(db, table);
  if (kind == TableKind::kMissing) {
    fail("no such table or view: {} in schema {}", quote_text(table.name),
         quote_text(table.schema));
  }
  if (kind == TableKind::kVirtual) {
    fail("the source {} is a virtual table; wrap it in a view", quote_text(table.name));
  }
  is_view = kind == TableKind::kView;
  columns = describe_columns(db, table, is_view);
  if (!is_view) describe_key(db, *this);
}

const SourceColumn* Source::find_named_column(std::string_view name) const {
  for (const bool is_trimmed : {false, true}) {
    for (const SourceColumn& column : columns) {
      if (equals_ignoring_case(is_trimmed ? trim(column.name) : column.name, name)) return &column;
    }
  }
  return nullptr;
}

std::string Source::get_stable_rowid_name() const {
  return rowid_name.empty() || find_column(columns, "_rowid_") ? rowid_name : "_rowid_";
}

std::string Source::get_order_clause() const {
  if (!rowid_name.empty()) return " ORDER BY src." + rowid_name;
  if (primary_key.empty()) return "";
  return " ORDER BY " + join(primary_key, ", ", [this](const PrimaryKeyTerm& term) {
           return std::format("src.{} COLLATE {}{}", quote_name(columns[term.column].name),
                              quote_name(term.collation), term.is_descending ? " DESC" : "");
         });
}

SchemaMonitor::SchemaMonitor(sqlite3* db, const std::string& schema)
    : probe_(db,
             std::format("SELECT 1 FROM {} WHERE 0", TableName{schema, "sqlite_master"}.sql())) {}

bool SchemaMonitor::poll_change() {
  try {
    probe_.run();
  } catch (const SqliteError& error) {
    // The statement no longer compiles: its database has been detached.
    if (error.code() == SQLITE_ERROR) return true;
    throw;
  }
  return sqlite3_stmt_status(probe_.handle(), SQLITE_STMTSTATUS_REPREPARE, 1) != 0;
}

}  // namespace hopper
