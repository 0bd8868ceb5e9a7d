// Creating, adopting and dropping a stream's four tables.
#pragma once

#include "sqlite/names.h"
#include "stream/stream_definition.h"

namespace hopper {

/// Creates the shadow tables, and creates or adopts NAME_windows and NAME_rejects.
void create_stream_tables(sqlite3* db, const TableName& stream, const StreamDefinition& definition);

/// Adds the columns that adopted tables lack. ALTER TABLE is not safe during CREATE.
void add_missing_columns(sqlite3* db, const TableName& stream, const StreamDefinition& definition);

/// Indexes NAME_windows by end, which retention needs where rows are not written in that order.
void create_retention_index(sqlite3* db, const TableName& stream);

void drop_shadow_tables(sqlite3* db, const TableName& stream);

/// Whether `table` is an ordinary table with this column, which may be `_rowid_`.
bool has_table_column(sqlite3* db, const TableName& table, std::string_view column);

}  // namespace hopper
