#include <utility>

#include "window/session_rule.h"
#include "window/window_plan.h"

namespace hopper {
namespace {

class SessionPlan final : public WindowPlan {
 public:
  SessionPlan(Axis axis, const Duration& gap) : axis_(std::move(axis)), rule_(axis_, gap) {}

  [[nodiscard]] WindowKind get_kind() const override { return WindowKind::kSession; }
  [[nodiscard]] const Axis& get_axis() const override { return axis_; }

  // A session has no maximum length, so only its earliest start and its latest end limit events.
  [[nodiscard]] Ticks get_typical_length() const override {
    return rule_.get_gap().get_max_length();
  }

  [[nodiscard]] Window get_required_times(
      const BoundFilter& filter, std::optional<std::size_t> /*override_index*/) const override {
    if (filter.empty()) return kNoTimes;
    return Window{filter.starts.start - rule_.get_gap().get_max_length(), filter.ends.end}
        .intersect(kAllTimes);
  }

  // A session belongs to the slice that has its first event.
  [[nodiscard]] RowCursor find_rows(const TimeColumn& times, Frame slice,
                                    const RowSelection& selection) const override {
    Frame starts = find_events(times, selection.filter.starts, slice);
    starts = {std::max(starts.begin, slice.begin), std::min(starts.end, slice.end)};
    while (starts.begin > 0 && starts.begin < starts.end && is_continued_at(times, starts.begin)) {
      ++starts.begin;
    }
    return {{WindowIndex{starts.begin}, WindowIndex{starts.end} - 1}, {}};
  }

  void list_frames(const TimeColumn& times, const RowSelection& selection, std::size_t max_count,
                   RowCursor& cursor, FrameList& list, InterruptChecker& interrupt) const override {
    while (!cursor.remaining.empty() && list.frames.size() < max_count) {
      const auto begin = static_cast<std::size_t>(cursor.remaining.first);
      std::size_t end = begin + 1;
      for (; end < times.size() && is_continued_at(times, end); ++end) interrupt.record_work(1);
      interrupt.record_work(4);
      cursor.remaining.first = end;
      const Window window{times[begin], rule_.get_end(times[end - 1])};
      if (!selection.filter.matches(window)) continue;
      axis_.require_writable(window.end);
      list.frames.push_back({begin, end});
      list.windows.push_back(window);
    }
  }

 private:
  [[nodiscard]] bool is_continued_at(const TimeColumn& times, std::size_t event) const {
    return rule_.is_continued(times[event - 1], times[event]);
  }

  Axis axis_;
  SessionRule rule_;
};

}  // namespace

std::unique_ptr<WindowPlan> make_session_plan(Axis axis, const Duration& gap) {
  return std::make_unique<SessionPlan>(std::move(axis), gap);
}

}  // namespace hopper
