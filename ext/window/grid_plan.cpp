// Hopping, tumbling and cumulative windows. Time ranges without events cost nothing.

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "time/interval.h"
#include "time/time_formatter.h"
#include "window/window_plan.h"

namespace hopper {
namespace {

constexpr WindowIndex kMaxImplicitWindowCount = 100'000'000;

/// Finds the first event that is not before each of some ascending bounds. Where windows outnumber
/// events, most bounds pass no event or one.
class ForwardSearch {
 public:
  ForwardSearch(const TimeColumn& times, std::size_t index) : times_(&times) { move_to(index); }

  [[nodiscard]] std::size_t get_index() const { return index_; }

  [[gnu::always_inline]] std::size_t advance_to(Ticks bound) {
    if (time_ >= bound) return index_;
    move_to(index_ + 1);
    if (time_ < bound) move_to(times_->find_lower_bound(bound, index_));
    return index_;
  }

 private:
  void move_to(std::size_t index) {
    index_ = index;
    time_ = index < times_->size() ? (*times_)[index] : 2 * kFarFuture;
  }

  const TimeColumn* times_;
  std::size_t index_ = 0;
  Ticks time_ = 0;
};

struct GridOverride {
  std::optional<Interval> size;
  std::optional<Interval> offset;
  bool is_unbounded = false;
};

class GridPlan final : public WindowPlan {
 public:
  GridPlan(const GridSettings& settings, bool is_text, bool keeps_empty_windows,
           std::span<const FrameOverride> overrides)
      : grid_(settings, is_text),
        size_(grid_.get_axis(), settings.size),
        keeps_empty_windows_(keeps_empty_windows),
        has_from_(settings.from.has_value()),
        has_to_(settings.to.has_value()),
        is_hop_in_months_(settings.hop.is_months()) {
    const Axis& axis = grid_.get_axis();
    if (settings.kind == GridKind::kCumulative && settings.size.is_months()) {
      period_ = Interval(axis, settings.size);
    }
    for (const auto& [size, offset] : overrides) {
      GridOverride& entry = overrides_.emplace_back();
      entry.is_unbounded = size && size->kind == FrameSize::Kind::kUnbounded;
      if (size && !entry.is_unbounded) entry.size = Interval(axis, size->duration);
      if (offset) entry.offset = Interval(axis, offset->duration);
    }
  }

  [[nodiscard]] WindowKind get_kind() const override { return WindowKind::kGrid; }
  [[nodiscard]] const Axis& get_axis() const override { return grid_.get_axis(); }
  [[nodiscard]] Ticks get_typical_length() const override { return size_.get_max_length(); }
  [[nodiscard]] bool keeps_empty_windows() const override { return keeps_empty_windows_; }
  [[nodiscard]] bool needs_time_extent() const override {
    return keeps_empty_windows_ && !(has_from_ && has_to_);
  }

  [[nodiscard]] const Interval* get_window_size(
      std::optional<std::size_t> override_index) const override {
    if (!override_index) return &size_;
    const GridOverride& entry = overrides_[*override_index];
    return entry.is_unbounded ? nullptr : entry.size ? &*entry.size : &size_;
  }

  [[nodiscard]] RowSelection select_rows(const BoundFilter& filter,
                                         Window time_extent) const override {
    const WindowRange candidates = find_candidate_windows(grid_, filter);
    if (!needs_time_extent()) return {filter, candidates};
    if (time_extent.empty()) return {filter, {}};
    WindowRange kept = grid_.find_windows(time_extent.start, time_extent.end - 1);
    if (has_from_) kept.first = grid_.get_allowed_range().first;
    if (has_to_) kept.last = grid_.get_allowed_range().last;
    kept = kept.intersect(candidates);
    if (kept.last - kept.first >= kMaxImplicitWindowCount) fail_too_many_windows(time_extent);
    return {filter, kept};
  }

  [[nodiscard]] Window get_required_times(
      const BoundFilter& filter, std::optional<std::size_t> override_index) const override {
    const WindowRange windows = find_candidate_windows(grid_, filter);
    if (windows.empty()) return kNoTimes;
    Window times = kAllTimes;
    if (windows.first > -kFarFuture) times.start = grid_.get_window(windows.first).start;
    if (windows.last < kFarFuture) times.end = grid_.get_window(windows.last).end + 1;
    if (!override_index) return times;

    const GridOverride& entry = overrides_[*override_index];
    if (entry.is_unbounded) times.start = -kFarFuture;
    if (entry.size) times.start -= entry.size->get_max_length();
    if (entry.offset) times.start -= entry.offset->get_max_length();
    // A moved window keeps its local length, which a change of offset can stretch.
    if (entry.offset && grid_.is_on_wall_clock()) {
      times.end += Ticks{kSecondsPerDay} * get_axis().get_ticks_per_second();
    }
    return times.intersect(kAllTimes);
  }

  [[nodiscard]] RowCursor find_rows(const TimeColumn& times, Frame slice,
                                    const RowSelection& selection) const override {
    WindowRange rows = selection.windows;
    if (slice.empty() && !keeps_empty_windows_) return {};
    if (slice.begin > 0 || !keeps_empty_windows_) {
      rows.first = std::max(rows.first, grid_.find_first_ending_after(times[slice.begin]));
    }
    if (slice.end < times.size()) {
      rows.last = std::min(rows.last, grid_.find_first_ending_after(times[slice.end]) - 1);
    }
    if (rows.empty()) return {};
    const Window range = grid_.get_event_range(grid_.get_window(rows.first));
    const std::size_t first_event = times.find_lower_bound(range.start, slice.begin);
    return {rows, {first_event, first_event}};
  }

  void list_frames(const TimeColumn& times, const RowSelection& selection, std::size_t max_count,
                   RowCursor& cursor, FrameList& list, InterruptChecker& interrupt) const override {
    WindowRange remaining = cursor.remaining;
    ForwardSearch begin(times, cursor.previous_frame.begin);
    ForwardSearch end(times, cursor.previous_frame.end);
    const bool has_filter = selection.filter != BoundFilter{};
    Ticks previous_end = -kFarFuture;
    for (std::size_t count = 0; count < max_count && !remaining.empty(); ++count) {
      const WindowIndex index = remaining.first++;
      if (!grid_.has_window(index)) continue;
      const Window window = grid_.get_window(index);
      const Window range = grid_.get_event_range(window);
      // A tumbling window's events start where those of the last one end.
      if (std::exchange(previous_end, range.end) == range.start) begin = end;
      const Frame frame{begin.advance_to(range.start), end.advance_to(range.end)};
      if (frame.empty() && !keeps_empty_windows_) {
        if (frame.begin == times.size()) remaining.last = index;
        if (!remaining.empty()) remaining.first = grid_.find_first_ending_after(times[frame.begin]);
      } else if (!has_filter || selection.filter.matches(window)) {
        list.frames.push_back(frame);
        list.windows.push_back(window);
      }
    }
    cursor = {remaining, {begin.get_index(), end.get_index()}};
    interrupt.record_work(list.frames.empty() ? max_count : list.frames.size());
    if (list.windows.empty()) return;
    grid_.require_writable({list.windows.front().start, list.windows.back().end});
  }

  void list_override_frames(std::size_t override_index, const TimeColumn& times,
                            const FrameList& base, FrameList& list) const override {
    const GridOverride& entry = overrides_[override_index];
    Frame hint = base.frames.front();
    for (Window window : base.windows) {
      if (entry.offset) window = shift_window(window, *entry.offset);
      if (window == kMissingWindow) {
        hint.end = hint.begin;
      } else {
        if (entry.size) window.start = entry.size->subtract_from(window.end);
        if (entry.is_unbounded) window.start = -kFarFuture;
        hint = find_events(times, grid_.get_event_range(window), hint);
      }
      list.frames.push_back(hint);
      list.windows.push_back(window);
    }
  }

 private:
  [[nodiscard]] Window shift_window(Window window, const Interval& offset) const {
    const std::optional<Ticks> start = offset.subtract_exactly_from(window.start);
    if (!start) return kMissingWindow;
    const Interval size =
        is_hop_in_months_ || grid_.is_on_wall_clock()
            ? Interval::between(get_axis(), window.start, window.end, is_hop_in_months_)
            : Interval::from_ticks(window.end - window.start);
    const Ticks end = size.add_to(*start);
    // Month to date stays within the earlier month, which may be shorter.
    return {*start, period_ ? std::min(end, period_->add_to(*start)) : end};
  }

  [[noreturn]] void fail_too_many_windows(Window time_extent) const {
    const auto describe_time = [this](Ticks time) {
      TimeFormatter formatter;
      return describe(get_axis().write(time, formatter));
    };
    fail(
        "empty=keep would list more than 100,000,000 windows for the times from {} to {}; limit "
        "them with from= and to=, or filter out placeholder times",
        describe_time(time_extent.start), describe_time(time_extent.end - 1));
  }

  Grid grid_;
  Interval size_;
  bool keeps_empty_windows_;
  bool has_from_;
  bool has_to_;
  bool is_hop_in_months_;
  std::optional<Interval> period_;
  std::vector<GridOverride> overrides_;
};

}  // namespace

WindowRange find_candidate_windows(const Grid& grid, const BoundFilter& filter) {
  if (filter.empty()) return {};
  WindowRange windows = grid.get_allowed_range();
  // Each limit has a margin of one tick, so that it holds whichever side of a window is closed.
  const auto is_usable = [&grid](Ticks time) { return grid.get_axis().is_valid_time(time); };
  if (const Ticks time = filter.starts.start - 1; is_usable(time)) {
    windows.first = std::max(windows.first, grid.find_last_starting_by(time) + 1);
  }
  if (const Ticks time = filter.ends.start - 1; is_usable(time)) {
    windows.first = std::max(windows.first, grid.find_first_ending_after(time));
  }
  if (const Ticks time = filter.starts.end; is_usable(time)) {
    windows.last = std::min(windows.last, grid.find_last_starting_by(time));
  }
  if (const Ticks time = filter.ends.end; is_usable(time)) {
    windows.last = std::min(windows.last, grid.find_first_ending_after(time) - 1);
  }
  return windows;
}

std::unique_ptr<WindowPlan> make_grid_plan(const GridSettings& settings, bool is_text,
                                           bool keeps_empty_windows,
                                           std::span<const FrameOverride> overrides) {
  return std::make_unique<GridPlan>(settings, is_text, keeps_empty_windows, overrides);
}

}  // namespace hopper
