#include "executor/computation.h"

#include <algorithm>

namespace hopper {

std::vector<std::size_t> Projection::list_input_indexes() const {
  std::vector<std::size_t> indexes = copied_inputs;
  for (const BoundMeasure& measure : measures) {
    for (std::size_t i = 0; i < measure.call.definition->input_types.size(); ++i) {
      indexes.push_back(measure.input_indexes[i]);
    }
  }
  std::ranges::sort(indexes);
  indexes.erase(std::ranges::unique(indexes).begin(), indexes.end());
  return indexes;
}

Window Projection::get_required_times(const WindowPlan& plan, const BoundFilter& filter) const {
  Window times = plan.get_required_times(filter, std::nullopt);
  if (times.empty()) return times;
  for (const BoundMeasure& measure : measures) {
    if (measure.override_index) {
      times = times.unite(plan.get_required_times(filter, measure.override_index));
    }
    if (measure.call.definition->required_context == EventContext::kEarlierEvents) {
      times.start = -kFarFuture;
    }
  }
  return times;
}

bool Projection::depends_on_event_order(const WindowPlan& plan) const {
  return plan.get_kind() == WindowKind::kRolling ||
         std::ranges::any_of(measures, [](const BoundMeasure& measure) {
           return measure.call.definition->depends_on_event_order;
         });
}

void ResultBatch::truncate(std::size_t row_count) {
  rows.resize(row_count);
  frame_windows.resize(std::min(row_count, frame_windows.size()));
  for (Buffer<double>& column : columns) column.resize(row_count);
  if (row_count == 0) blobs.clear();
}

}  // namespace hopper
