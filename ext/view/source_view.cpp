#include "view/source_view.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::string_view kRowidColumn = "hopper rowid";
constexpr std::string_view kOrderColumnPrefix = "hopper order ";
constexpr std::size_t kMaxListedColumnCount = 30;

[[noreturn]] void fail_invalid_source_view(const TableName& name) {
  fail("its helper view {} is missing or was changed; drop this view and create it again",
       quote_text(name.name));
}

// Without its table, a quoted name that a later schema lacks would be read as a string.
std::string format_source_column(const Source& source, const SourceColumn& column) {
  return quote_name(source.table.name) + "." + quote_name(column.name);
}

/// The expression as SQL that is valid over one row of the source.
std::string resolve_expression(sqlite3* db, const Source& source, const Expression& expression) {
  if (expression.column_name) {
    if (const SourceColumn* column = source.find_named_column(*expression.column_name)) {
      return format_source_column(source, *column);
    }
  }
  try {
    // In a WHERE clause, an aggregate or a window function is an error. It is never run.
    const Statement check(
        db, std::format("SELECT 1 FROM {} WHERE ({})", source.table.sql(), expression.sql));
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR) throw;
    const auto listed =
        std::span(source.columns).first(std::min(source.columns.size(), kMaxListedColumnCount));
    fail("cannot compute {} from a row of {}: {}; its columns are {}{}", quote_text(expression.sql),
         quote_text(source.table.name), error.what(),
         join(listed, ", ", [](const SourceColumn& column) { return column.name; }),
         listed.size() < source.columns.size() ? ", …" : "");
  }
  return "(" + expression.sql + ")";
}

void append_order_terms(const Source& source, std::vector<std::string>& terms) {
  if (!source.rowid_name.empty()) {
    terms.push_back(std::format("{}.{} AS \"{}\"", quote_name(source.table.name),
                                source.get_stable_rowid_name(), kRowidColumn));
  }
  std::size_t number = 0;
  for (const PrimaryKeyTerm& term : source.primary_key) {
    terms.push_back(std::format("{} COLLATE {} AS \"{}{}{}\"",
                                format_source_column(source, source.columns[term.column]),
                                quote_name(term.collation), kOrderColumnPrefix, ++number,
                                term.is_descending ? " desc" : ""));
  }
}

}  // namespace

ExpressionColumns::ExpressionColumns(const ViewDefinition& definition) {
  add(definition.time, "hopper time");
  std::size_t number = 0;
  for (const KeyDeclaration& key : definition.report.keys) {
    add(key.expression, std::format("hopper key {}", ++number));
  }
  number = 0;
  for (const MeasureDeclaration& measure : definition.report.measures) {
    ++number;
    for (std::size_t i = 0; i < measure.inputs.size(); ++i) {
      add(measure.inputs[i], std::format("hopper input {}.{}", number, i + 1));
    }
    if (measure.filter) add(*measure.filter, std::format("hopper filter {}", number));
  }
}

void ExpressionColumns::add(const Expression& expression, std::string name) {
  if (indexes_.try_emplace(expression.sql, columns_.size()).second) {
    columns_.push_back({&expression, std::move(name)});
  }
}

TableName get_source_view_name(const TableName& view) {
  return {view.schema, view.name + "_hopper_source"};
}

std::string format_source_view(sqlite3* db, const TableName& view, const Source& source,
                               const ViewDefinition& definition) {
  const ExpressionColumns columns(definition);
  std::vector<std::string> terms;
  for (const auto& [expression, name] : columns.get_columns()) {
    terms.push_back(std::format("{} AS \"{}\"", resolve_expression(db, source, *expression), name));
  }
  append_order_terms(source, terms);
  if (definition.signature.kind == WindowKind::kRolling) terms.emplace_back("*");
  const std::optional<Expression>& where = definition.report.where;
  // The name of a database other than temp changes when it is attached elsewhere.
  const bool is_temp = equals_ignoring_case(view.schema, "temp");
  return std::format("CREATE VIEW {} AS SELECT {} FROM {}{}", get_source_view_name(view).sql(),
                     join(terms, ", ", std::identity()),
                     is_temp ? source.table.sql() : quote_name(source.table.name),
                     where ? " WHERE " + resolve_expression(db, source, *where) : "");
}

void rename_source_view(sqlite3* db, const TableName& view, const std::string& new_name) {
  const TableName name = get_source_view_name(view);
  const std::string sql = get_table_sql(db, name).value_or("");
  const std::vector<Token> tokens = tokenize_sql(sql);
  const std::size_t select = find_top_level(tokens, "SELECT");
  if (select == tokens.size() || get_table_kind(db, name) != TableKind::kView) {
    fail_invalid_source_view(name);
  }
  Statement(db,
            std::format("CREATE VIEW {} AS {}", get_source_view_name({view.schema, new_name}).sql(),
                        join_tokens(Tokens(tokens).subspan(select))))
      .run();
  drop_source_view(db, view);
}

void drop_source_view(sqlite3* db, const TableName& view) {
  const TableName name = get_source_view_name(view);
  if (get_table_kind(db, name) == TableKind::kView) Statement(db, "DROP VIEW " + name.sql()).run();
}

SourceView::SourceView(sqlite3* db, const TableName& view) : name_(get_source_view_name(view)) {
  if (get_table_kind(db, name_) != TableKind::kView) fail_invalid_source_view(name_);
  sql_ = get_table_sql(db, name_).value_or("");
  parse_sql();
  try {
    columns_ = Source(db, name_).columns;
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR) throw;
    fail("cannot read its source {}: {}; restore the source, or drop this view and create it again",
         quote_text(source_name_.name), error.what());
  }
  if (columns_.size() < own_column_count_) fail_invalid_source_view(name_);
}

// ALTER TABLE keeps the names in this SQL current, unlike those in the view's own definition.
void SourceView::parse_sql() {
  const std::vector<Token> all_tokens = tokenize_sql(sql_);
  const Tokens tokens = all_tokens;
  const std::size_t select = find_top_level(tokens, "SELECT");
  const std::size_t from = find_top_level(tokens, "FROM");
  if (select >= from || from + 1 >= tokens.size()) fail_invalid_source_view(name_);
  const Tokens table = tokens.subspan(from + 1);
  source_name_ = table.size() >= 3 && table[1].matches(".")
                     ? TableName{unquote(table[0].text), unquote(table[2].text)}
                     : TableName{name_.schema, unquote(table[0].text)};
  for (const Tokens term : split_at_commas(tokens.subspan(select + 1, from - select - 1))) {
    if (term.size() > 1) ++own_column_count_;
    if (term.size() == 5 && term[1].matches(".")) {
      copied_columns_.emplace(unquote(term[4].text), unquote(term[2].text));
    }
  }
}

const SourceColumn& SourceView::get_column(const std::string& name) const {
  const auto found = std::ranges::find(columns_, name, &SourceColumn::name);
  if (found == columns_.end()) fail_invalid_source_view(name_);
  return *found;
}

bool SourceView::is_copy_of(const std::string& name, const SourceColumn& source_column) const {
  const auto found = copied_columns_.find(name);
  return found != copied_columns_.end() && equals_ignoring_case(found->second, source_column.name);
}

std::string SourceView::format_rowid() const {
  const bool has_rowid =
      std::ranges::find(columns_, kRowidColumn, &SourceColumn::name) != columns_.end();
  return has_rowid ? "src." + quote_name(kRowidColumn) : "";
}

std::string SourceView::format_order_clause() const {
  std::string terms = format_rowid();
  for (const SourceColumn& column : std::span(columns_).first(own_column_count_)) {
    if (!column.name.starts_with(kOrderColumnPrefix)) continue;
    terms += std::format("{}src.{}{}", terms.empty() ? "" : ", ", quote_name(column.name),
                         column.name.ends_with(" desc") ? " DESC" : "");
  }
  return terms.empty() ? "" : "ORDER BY " + terms;
}

}  // namespace hopper
