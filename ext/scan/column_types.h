// The names, affinities and collations of columns, without pragmas or `sqlite3_column_decltype`.
#pragma once

#include <string>
#include <vector>

#include "scan/source.h"

namespace hopper {

/// Only the names.
std::vector<SourceColumn> list_untyped_columns(sqlite3* db, const TableName& table);

std::vector<SourceColumn> describe_columns(sqlite3* db, const TableName& table, bool is_view);

/// For a column of an ordinary table. Empty if it has none.
std::string get_declared_type(sqlite3* db, const TableName& table, const std::string& column);

}  // namespace hopper
