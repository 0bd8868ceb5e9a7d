// A frame for each event, by time or by a count of rows.

#include <algorithm>
#include <utility>

#include "time/interval.h"
#include "window/window_plan.h"

namespace hopper {
namespace {

using SizeKind = FrameSize::Kind;

/// A `FrameSize` on an axis, split at the row that it belongs to.
struct Extent {
  Extent(const Axis& axis, const FrameSize& size, bool is_centered) : kind(size.kind) {
    rows_before = is_centered ? size.row_count / 2 + 1 : size.row_count;
    rows_after = size.row_count - rows_before;
    if (kind != SizeKind::kDuration) return;
    const Interval whole(axis, size.duration);
    before = is_centered ? whole.get_first_half() : whole;
    if (is_centered) after = whole.get_second_half();
  }

  SizeKind kind;
  std::size_t rows_before = 0;  ///< Including the row itself.
  std::size_t rows_after = 0;
  Interval before;
  Interval after;
};

struct RollingOverride {
  std::optional<Extent> size;
  std::optional<Extent> offset;
};

/// The position that a frame extends from: a row, or all rows of one time.
struct Anchor {
  Ticks time;
  Frame rows;
};

class RollingPlan final : public WindowPlan {
 public:
  RollingPlan(Axis axis, const RollingSettings& settings, std::span<const FrameOverride> overrides)
      : axis_(std::move(axis)),
        extent_(axis_, settings.frame, settings.is_centered),
        start_adjustment_(settings.includes_start ? 0 : 1),
        end_adjustment_(settings.includes_end ? 1 : 0),
        is_centered_(settings.is_centered) {
    for (const auto& [size, offset] : overrides) {
      RollingOverride& entry = overrides_.emplace_back();
      if (size) entry.size.emplace(axis_, *size, false);
      if (offset) entry.offset.emplace(axis_, *offset, false);
    }
  }

  [[nodiscard]] WindowKind get_kind() const override { return WindowKind::kRolling; }
  [[nodiscard]] const Axis& get_axis() const override { return axis_; }

  [[nodiscard]] Ticks get_typical_length() const override {
    return extent_.before.get_max_length();
  }

  [[nodiscard]] Window get_required_times(
      const BoundFilter& filter, std::optional<std::size_t> override_index) const override {
    Window times = filter.starts.intersect(filter.ends);
    if (times.empty()) return kNoTimes;
    const auto extend_back = [&times](const Extent& extent) {
      times.start -=
          extent.kind == SizeKind::kDuration ? extent.before.get_max_length() : kFarFuture;
    };
    times.end += extent_.rows_after > 0 ? kFarFuture : extent_.after.get_max_length();
    extend_back(extent_);
    if (override_index) {
      const auto& [size, offset] = overrides_[*override_index];
      if (size) extend_back(*size);
      if (offset) extend_back(*offset);
    }
    return times.intersect(kAllTimes);
  }

  [[nodiscard]] RowCursor find_rows(const TimeColumn& times, Frame slice,
                                    const RowSelection& selection) const override {
    const Frame rows =
        find_events(times, selection.filter.starts.intersect(selection.filter.ends), slice);
    return {{WindowIndex{std::max(rows.begin, slice.begin)},
             WindowIndex{std::min(rows.end, slice.end)} - 1},
            {}};
  }

  void list_frames(const TimeColumn& times, const RowSelection& /*selection*/,
                   std::size_t max_count, RowCursor& cursor, FrameList& list,
                   InterruptChecker& interrupt) const override {
    if (cursor.remaining.empty()) return;
    const auto begin = static_cast<std::size_t>(cursor.remaining.first);
    const Frame rows{
        begin, std::min(begin + max_count, static_cast<std::size_t>(cursor.remaining.last) + 1)};
    cursor.remaining.first = rows.end;
    interrupt.record_work(rows.size());
    list_row_frames(extent_, times, rows, list);
  }

  void list_override_frames(std::size_t override_index, const TimeColumn& times,
                            const FrameList& base, FrameList& list) const override {
    const auto& [size, offset] = overrides_[override_index];
    const Frame rows{base.first_event, base.first_event + base.frames.size()};
    if (size && !offset && !is_centered_) return list_row_frames(*size, times, rows, list);

    list.first_event = rows.begin;
    Frame hint;
    Frame offset_hint;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      std::optional<Anchor> anchor = Anchor{times[row], {row, row + 1}};
      if (offset) {
        anchor = shift_anchor(*offset, times, row, offset_hint);
        list.offset_rows.push_back(anchor ? RowPosition{anchor->time, anchor->rows.end}
                                          : RowPosition{-kFarFuture, 0});
      }
      if (anchor && size && is_centered_) anchor = find_frame_end(times, *anchor);
      if (anchor) {
        hint = append_frame(size ? *size : extent_, times, *anchor, hint, list);
      } else {
        list.frames.emplace_back();
        if (list.needs_windows) list.windows.push_back(kMissingWindow);
      }
    }
  }

 private:
  void list_row_frames(const Extent& extent, const TimeColumn& times, Frame rows,
                       FrameList& list) const {
    list.first_event = rows.begin;
    const bool is_regular = extent.before.is_fixed() && times.fractions.empty();
    if (list.needs_windows || (extent.kind != SizeKind::kRows && !is_regular)) {
      Frame hint{rows.begin, rows.begin};
      for (std::size_t row = rows.begin; row < rows.end; ++row) {
        hint = append_frame(extent, times, {times[row], {row, row + 1}}, hint, list);
      }
      return;
    }
    list.frames.resize(rows.size());
    if (extent.kind != SizeKind::kRows) return slide_time_frames(extent, times, rows, list.frames);
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      list.frames[row - rows.begin] = count_frame(extent, {row, row + 1}, times.size());
    }
  }

  /// The common case, with the limits as constant distances between the stored integers.
  void slide_time_frames(const Extent& extent, const TimeColumn& times, Frame rows,
                         std::span<Frame> frames) const {
    const Window distances = get_event_range(get_time_window(extent, 0));
    const Ticks start_distance = ceil_div(distances.start, times.scale);
    const Ticks end_distance = ceil_div(distances.end, times.scale);
    const std::span<const std::int64_t> wholes = times.wholes;
    Frame frame = find_events(times, get_event_range(get_time_window(extent, times[rows.begin])),
                              {rows.begin, rows.begin});
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const Ticks start = wholes[row] + start_distance;
      const Ticks end = wholes[row] + end_distance;
      while (frame.begin < wholes.size() && wholes[frame.begin] < start) ++frame.begin;
      while (frame.end < wholes.size() && wholes[frame.end] < end) ++frame.end;
      frames[row - rows.begin] = {frame.begin, std::max(frame.begin, frame.end)};
    }
  }

  Frame append_frame(const Extent& extent, const TimeColumn& times, const Anchor& anchor,
                     Frame hint, FrameList& list) const {
    Frame frame;
    Window window{anchor.time, anchor.time};
    if (extent.kind == SizeKind::kRows) {
      frame = count_frame(extent, anchor.rows, times.size());
      if (!frame.empty()) window = window.unite({times[frame.begin], times[frame.end - 1]});
    } else {
      window = get_time_window(extent, anchor.time);
      frame = find_events(times, get_event_range(window), hint);
    }
    list.frames.push_back(frame);
    if (list.needs_windows) list.windows.push_back(window);
    return frame;
  }

  [[nodiscard]] Frame count_frame(const Extent& extent, Frame anchor_rows,
                                  std::size_t event_count) const {
    const std::size_t end = end_adjustment_ != 0 ? anchor_rows.end : anchor_rows.begin;
    return {end - std::min(end, extent.rows_before),
            end + std::min(extent.rows_after, event_count - end)};
  }

  static Window get_time_window(const Extent& extent, Ticks time) {
    if (extent.kind == SizeKind::kUnbounded) return {-kFarFuture, time};
    return {extent.before.subtract_from(time), extent.after.add_to(time)};
  }

  [[nodiscard]] Window get_event_range(Window window) const {
    return {window.start + start_adjustment_, window.end + end_adjustment_};
  }

  static std::optional<Anchor> shift_anchor(const Extent& offset, const TimeColumn& times,
                                            std::size_t row, Frame& hint) {
    if (offset.kind == SizeKind::kRows) {
      if (row < offset.rows_before) return std::nullopt;
      row -= offset.rows_before;
      return Anchor{times[row], {row, row + 1}};
    }
    const Ticks time = offset.before.subtract_from(times[row]);
    hint = find_events(times, {time, time + 1}, hint);
    return Anchor{time, hint};
  }

  /// Where the centered frame of `anchor` ends.
  [[nodiscard]] std::optional<Anchor> find_frame_end(const TimeColumn& times,
                                                     const Anchor& anchor) const {
    if (extent_.kind == SizeKind::kRows) {
      const std::size_t end = count_frame(extent_, anchor.rows, times.size()).end;
      if (end == 0) return std::nullopt;
      return Anchor{times[end - 1], {end - 1, end}};
    }
    const Ticks time = extent_.after.add_to(anchor.time);
    return Anchor{time, find_events(times, {time, time + 1}, anchor.rows)};
  }

  Axis axis_;
  Extent extent_;
  int start_adjustment_;
  int end_adjustment_;
  bool is_centered_;
  std::vector<RollingOverride> overrides_;
};

}  // namespace

std::unique_ptr<WindowPlan> make_rolling_plan(Axis axis, const RollingSettings& settings,
                                              std::span<const FrameOverride> overrides) {
  return std::make_unique<RollingPlan>(std::move(axis), settings, overrides);
}

}  // namespace hopper
