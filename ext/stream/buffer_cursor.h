#pragma once

#include <memory>

#include "sqlite/names.h"
#include "sqlite/virtual_table.h"
#include "stream/stream_definition.h"

namespace hopper {

/// The rows of NAME: the stored events that an open window needs, in the order of their arrival.
/// `definition` outlives the cursor.
std::unique_ptr<Cursor> open_buffer_cursor(sqlite3* db, const TableName& stream,
                                           const StreamDefinition& definition);

}  // namespace hopper
