// The triggers that mark a row group as changed, by deleting its row from NAME_row_groups. They are
// plain SQL and only delete, so they need no extension and no conflict clause can make them fail.
//
// Each event has two. Another trigger can skip an AFTER trigger with RAISE(IGNORE), or query the
// view before it runs; a BEFORE INSERT trigger does not see the final rowid.
#pragma once

#include <string>
#include <vector>

#include "scan/source.h"

namespace hopper {

std::vector<std::string> list_trigger_names(const TableName& view);
void drop_change_triggers(sqlite3* db, const TableName& view);

/// Creates the triggers unless they are as they should be. Returns whether a UNIQUE constraint
/// remains under which REPLACE can delete a row without their noticing.
bool update_change_triggers(sqlite3* db, const TableName& view, const Source& source);

}  // namespace hopper
