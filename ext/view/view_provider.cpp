#include "view/view_provider.h"

#include <algorithm>
#include <utility>

namespace hopper {
namespace {

// Narrow scans continue until they have cost this share of a full one, within these limits.
constexpr double kNarrowCostShare = 0.25;
constexpr double kMinNarrowCostLimit = 2e3;
constexpr double kMaxNarrowCostLimit = 2e6;

}  // namespace

ViewProvider::ViewProvider(GuardedSource<BoundSource>& binding, bool needs_snapshot,
                           InterruptChecker& interrupt)
    : binding_(binding),
      source_(binding.source),
      scanner_(source_->scanner),
      needs_snapshot_(needs_snapshot),
      interrupt_(interrupt),
      initial_cost_(scanner_.get_total_cost()) {}

void ViewProvider::visit_times(const std::function<bool(RawTime)>& visit) {
  if (snapshot_) return snapshot_->visit_times(visit, interrupt_);
  binding_.guard_read([&] { scanner_.visit_times(visit); });
}

std::shared_ptr<EventSource> ViewProvider::read_events(EventRequest request) {
  return binding_.guard_read([&]() -> std::shared_ptr<EventSource> {
    if (needs_snapshot_) return read_snapshot(std::move(request));
    std::optional<Columnstore>& columnstore = source_->columnstore;
    return columnstore ? columnstore->read_events(request, source_) : scanner_.read_events(request);
  });
}

std::shared_ptr<EventSource> ViewProvider::read_snapshot(EventRequest request) {
  if (!snapshot_ || !std::ranges::includes(snapshot_->get_input_indexes(), request.input_indexes)) {
    take_snapshot(std::move(request.input_indexes));
  }
  const std::optional<bool> has_text_times = snapshot_->get_log().has_text_times();
  if (has_text_times && *has_text_times != request.axis->is_text()) {
    fail("the times changed between text and numbers during the statement; use one type");
  }
  return snapshot_;
}

// Later readers may need other inputs, but an unreadable one fails only the queries that name it.
void ViewProvider::take_snapshot(std::vector<std::size_t> required_inputs) {
  EventRequest request = scanner_.make_full_request();
  try {
    snapshot_ = scanner_.read_events(request);
    return;
  } catch (const std::runtime_error& error) {
    if (!is_unreadable_row_error(error)) throw;
  }
  request.input_indexes = std::move(required_inputs);
  snapshot_ = scanner_.read_events(request);
}

bool ViewProvider::prefers_narrow_requests() {
  if (needs_snapshot_) return false;
  if (!narrow_cost_limit_) {
    const double row_count = binding_.guard_read([this] { return scanner_.estimate_row_count(); });
    narrow_cost_limit_ =
        std::clamp(kNarrowCostShare * row_count, kMinNarrowCostLimit, kMaxNarrowCostLimit);
  }
  return static_cast<double>(scanner_.get_total_cost() - initial_cost_) < *narrow_cost_limit_;
}

}  // namespace hopper
