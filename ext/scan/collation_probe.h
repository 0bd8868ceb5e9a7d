#pragma once

#include <span>

#include "scan/source.h"
#include "sqlite/virtual_table.h"

namespace hopper {

/// Sets the collation of each of these columns of a view.
///
/// No call gives it, but SQLite tells a virtual table the collation of each comparison with it.
/// So this prepares a join with an empty one, and never runs it.
void probe_collations(sqlite3* db, const TableName& view, std::span<SourceColumn> columns);

/// The module of that empty table.
std::span<const Module> get_collation_probe_modules();

}  // namespace hopper
