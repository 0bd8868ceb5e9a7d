// Reads the events of a time range together with each key's readings next to it, which measures
// such as `rate` need. Those may be any distance away, so the range grows until it has them.
#pragma once

#include <memory>

#include "executor/computation.h"
#include "query/report_table.h"

namespace hopper {

/// `request.times` has the events of all frames. `margin` is the first distance to try.
std::shared_ptr<EventSource> read_with_adjacent_readings(EventProvider& provider,
                                                         EventRequest request,
                                                         const Projection& projection, Ticks margin,
                                                         InterruptChecker& interrupt);

}  // namespace hopper
