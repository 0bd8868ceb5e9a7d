#pragma once

#include <vector>

#include "chart/number_scale.h"
#include "chart/range.h"
#include "time/zone.h"

namespace hopper {

struct CalendarSettings {
  const Zone* zone = nullptr;  ///< Null for UTC.
  bool shows_zone = false;     ///< False for clock times of an unknown zone.
  bool has_only_dates = false;
};

/// Ticks at round local times in `range`, which is in microseconds since 1970. They are the densest
/// with at most `max_interval_count` intervals between them. Without `has_first_context`, the full
/// context label moves from the first tick to the second.
std::vector<AxisTick> create_calendar_ticks(Range range, const CalendarSettings& settings,
                                            int max_interval_count, bool has_first_context);

}  // namespace hopper
