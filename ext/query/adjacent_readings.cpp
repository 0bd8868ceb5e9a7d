#include "query/adjacent_readings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hopper {
namespace {

constexpr int kMaxAttemptCount = 3;
constexpr int kMarginGrowth = 32;

/// The sides of a time range on which a reading is still needed.
struct MissingSides {
  bool before = false;
  bool after = false;

  [[nodiscard]] bool empty() const { return !before && !after; }
};

MissingSides get_required_sides(const BoundMeasure& measure) {
  const EventContext context = measure.call.definition->required_context;
  const bool needs_both = context == EventContext::kAdjacentReadings;
  return {.before = needs_both || context == EventContext::kPreviousReading, .after = needs_both};
}

/// Events outside `request.times` do not count, because a source may return only some of those.
MissingSides find_missing_sides(EventSource& source, const EventRequest& request, Window frames,
                                const Projection& projection, InterruptChecker& interrupt) {
  MissingSides missing;
  KeyEvents events;
  for (std::size_t key = 0; key < source.get_key_count();) {
    for (const std::size_t end = source.load_keys(key, interrupt); key < end; ++key) {
      source.read_key(key, *request.axis, request.input_indexes, events, interrupt);
      const Frame inner = find_events(events.get_times(), frames, {});
      if (inner.empty()) continue;  // The key has no result row.
      const Frame outer = find_events(events.get_times(), request.times, inner);
      for (const BoundMeasure& measure : projection.measures) {
        const auto lacks_reading = [&](std::size_t first, std::size_t last) {
          return std::ranges::all_of(
              events.get_column(measure.input_indexes[0]).subspan(first, last - first),
              [](double cell) { return std::isnan(cell); });
        };
        const MissingSides required = get_required_sides(measure);
        missing.before |= required.before && lacks_reading(outer.begin, inner.begin);
        missing.after |= required.after && lacks_reading(inner.end, outer.end);
      }
    }
  }
  return missing;
}

}  // namespace

std::shared_ptr<EventSource> read_with_adjacent_readings(EventProvider& provider,
                                                         EventRequest request,
                                                         const Projection& projection, Ticks margin,
                                                         InterruptChecker& interrupt) {
  const Window frames = request.times;
  MissingSides missing;
  for (const BoundMeasure& measure : projection.measures) {
    missing.before |= get_required_sides(measure).before && frames.start > -kFarFuture;
    missing.after |= get_required_sides(measure).after && frames.end < kFarFuture;
  }
  if (frames.empty() || missing.empty()) return provider.read_events(std::move(request));

  for (int attempt = 0; attempt < kMaxAttemptCount && !request.needs_empty_keys &&
                        provider.prefers_narrow_requests();
       ++attempt, margin *= kMarginGrowth) {
    if (missing.before) request.times.start = std::max(frames.start - margin, -kFarFuture);
    if (missing.after) request.times.end = std::min(frames.end + margin, kFarFuture);
    std::shared_ptr<EventSource> source = provider.read_events(request);
    const MissingSides found = find_missing_sides(*source, request, frames, projection, interrupt);
    missing = {.before = missing.before && found.before, .after = missing.after && found.after};
    if (missing.empty()) return source;
  }
  if (missing.before) request.times.start = -kFarFuture;
  if (missing.after) request.times.end = kFarFuture;
  return provider.read_events(std::move(request));
}

}  // namespace hopper
