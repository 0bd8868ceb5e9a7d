#pragma once

#include <span>

#include "definition/expression.h"
#include "scan/source.h"

namespace hopper {

/// An error unless the source is a rowid table in the view's own database.
void require_copyable_source(const TableName& view, const Source& source);

/// An error unless the expression depends on the source's row alone.
void require_row_expression(sqlite3* db, const Source& source, const Expression& expression);

}  // namespace hopper
