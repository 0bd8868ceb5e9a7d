#pragma once

#include "query/report_layout.h"
#include "scan/event_query.h"
#include "view/source_view.h"
#include "view/view_definition.h"

namespace hopper {

constexpr std::string_view kCommandColumn = "hopper_command";

/// The columns of a view, and the query that reads their inputs.
struct ViewLayout {
  ReportLayout report;
  EventQuery query;
};

/// Without `source`, the layout has only the columns that the definition names, so that a view
/// whose source is gone can still be dropped. An error if two columns have one name.
ViewLayout make_view_layout(const ViewDefinition& definition, const SourceView* source);

}  // namespace hopper
