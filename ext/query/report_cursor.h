#pragma once

#include <memory>

#include "query/report_table.h"

namespace hopper {

std::unique_ptr<Cursor> make_report_cursor(ReportTable& table);

}  // namespace hopper
