#include "scan/column_types.h"

#include "scan/collation_probe.h"
#include "support/text.h"

namespace hopper {
namespace {

std::string get_result_name(const Statement& statement, int column) {
  const char* name = sqlite3_column_name(statement.handle(), column);
  if (name == nullptr) throw std::bad_alloc();
  return name;
}

/// SQLite's rules, from "Datatypes In SQLite", 3.1.
std::string_view get_affinity(std::string_view declared_type) {
  const std::string type = lowercase(declared_type);
  if (type.contains("int")) return "INTEGER";
  if (type.contains("char") || type.contains("clob") || type.contains("text")) return "TEXT";
  if (type.contains("blob") || type.empty()) return "";
  return type.contains("real") || type.contains("floa") || type.contains("doub") ? "REAL"
                                                                                 : "NUMERIC";
}

/// Evaluates `expression`, in which `{0}` is a column, for each column at `indexes`. That column
/// has its affinity in `table`, but holds `literal`: it is a compound whose first arm has no rows.
std::vector<std::int64_t> evaluate_under_affinity(sqlite3* db, const TableName& table,
                                                  const std::vector<SourceColumn>& columns,
                                                  const std::vector<std::size_t>& indexes,
                                                  std::string_view literal,
                                                  std::format_string<std::string> expression) {
  const auto format_result = [&](std::size_t i) {
    return std::format(expression, std::format("c{}", i));
  };
  const auto format_column = [&](std::size_t i) {
    return std::format("src.{} AS c{}", quote_name(columns[i].name), i);
  };
  // Under full_column_names, `*` would rename the columns.
  const auto format_alias = [](std::size_t i) { return std::format("c{0} AS c{0}", i); };
  // LIMIT and OFFSET prevent flattening, so the source stays a coroutine that never starts.
  Statement probe(db,
                  std::format("SELECT {} FROM (SELECT {} FROM (SELECT {} FROM {} AS src LIMIT 1 "
                              "OFFSET 0) WHERE 0 UNION ALL SELECT {} LIMIT 1 OFFSET 0)",
                              join(indexes, ", ", format_result), join(indexes, ", ", format_alias),
                              join(indexes, ", ", format_column), table.sql(),
                              join(indexes, ", ", [&](std::size_t) { return literal; })));
  std::vector<std::int64_t> results(indexes.size());
  probe.query({}, [&results](const Statement& row) {
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = row[i].as_integer();
  });
  return results;
}

/// No call gives the affinity of an expression, so this observes it in comparisons.
void probe_affinities(sqlite3* db, const TableName& table, std::vector<SourceColumn>& columns,
                      const std::vector<std::size_t>& indexes) {
  if (indexes.empty()) return;
  const auto numeric =
      evaluate_under_affinity(db, table, columns, indexes, "1", "({0} = '01') + ({0} / 2 > 0)");
  const auto text = evaluate_under_affinity(db, table, columns, indexes, "'1'", "{0} = 1");
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    columns[indexes[i]].type = numeric[i] == 2   ? "REAL"
                               : numeric[i] == 1 ? "NUMERIC"
                               : text[i] == 1    ? "TEXT"
                                                 : "";
  }
}

struct ColumnMetadata {
  std::string declared_type;
  std::string collation;
};

ColumnMetadata get_column_metadata(sqlite3* db, const TableName& table, const std::string& column) {
  const char* type = nullptr;
  const char* collation = nullptr;
  check_result(db, sqlite3_table_column_metadata(db, table.schema.c_str(), table.name.c_str(),
                                                 column.c_str(), &type, &collation, nullptr,
                                                 nullptr, nullptr));
  return {type != nullptr ? type : "", collation};
}

}  // namespace

std::vector<SourceColumn> list_untyped_columns(sqlite3* db, const TableName& table) {
  // Under full_column_names, each name may start with "src.".
  const std::size_t prefix_length =
      get_result_name(Statement(db, "SELECT * FROM (SELECT 1 AS x) AS src"), 0).size() - 1;
  const Statement all(db, std::format("SELECT * FROM {} AS src", table.sql()));
  std::vector<SourceColumn> columns;
  const int column_count = sqlite3_column_count(all.handle());
  columns.reserve(static_cast<std::size_t>(column_count));
  for (int i = 0; i < column_count; ++i) {
    columns.push_back({get_result_name(all, i).substr(prefix_length), ""});
  }
  return columns;
}

std::string get_declared_type(sqlite3* db, const TableName& table, const std::string& column) {
  return get_column_metadata(db, table, column).declared_type;
}

std::vector<SourceColumn> describe_columns(sqlite3* db, const TableName& table, bool is_view) {
  std::vector<SourceColumn> columns = list_untyped_columns(db, table);
  std::vector<std::size_t> probed;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_view) {
      probed.push_back(i);
      continue;
    }
    ColumnMetadata metadata = get_column_metadata(db, table, columns[i].name);
    columns[i].type = get_affinity(metadata.declared_type);
    columns[i].collation = std::move(metadata.collation);
    // ANY has no affinity in a STRICT table, and NUMERIC in another.
    if (equals_ignoring_case(metadata.declared_type, "ANY")) probed.push_back(i);
  }
  probe_affinities(db, table, columns, probed);
  if (is_view) probe_collations(db, table, columns);
  return columns;
}

}  // namespace hopper
