// The interface that every kind of window implements: from a key's times to its result rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "events/frame.h"
#include "events/time_column.h"
#include "support/interrupt_checker.h"
#include "time/axis.h"
#include "time/duration.h"
#include "time/interval.h"
#include "window/grid.h"
#include "window/window.h"

namespace hopper {

/// A rolling frame, or the argument of OVER or OFFSET.
struct FrameSize {
  enum class Kind : std::uint8_t { kDuration, kRows, kUnbounded };

  Kind kind = Kind::kDuration;
  Duration duration;
  std::size_t row_count = 0;
};

/// A measure's own window. Rows apply only to rolling plans, and an offset is never unbounded.
struct FrameOverride {
  std::optional<FrameSize> size;
  std::optional<FrameSize> offset;
};

struct RollingSettings {
  FrameSize frame;
  bool includes_start = false;
  bool includes_end = true;
  bool is_centered = false;
};

/// Selects result rows by their bounds. Both bounds of a rolling row are its time.
struct BoundFilter {
  Window starts = kAllTimes;
  Window ends = kAllTimes;

  [[nodiscard]] bool matches(Window bounds) const {
    return starts.contains(bounds.start) && ends.contains(bounds.end);
  }
  [[nodiscard]] bool empty() const { return starts.empty() || ends.empty(); }
  bool operator==(const BoundFilter&) const = default;
};

/// The rows that one run lists for each key.
struct RowSelection {
  BoundFilter filter;
  WindowRange windows;  ///< Only for grids.
};

/// The rows of one key that remain to be listed.
struct RowCursor {
  WindowRange remaining;  ///< Window indexes on a grid, and otherwise event indexes.
  Frame previous_frame;   ///< Where the next search starts.
};

/// The frames of consecutive rows.
struct FrameList {
  std::vector<Frame> frames;
  std::vector<Window> windows;  ///< A rolling plan fills this only if `needs_windows`.
  std::vector<RowPosition> offset_rows;
  std::size_t first_event = 0;  ///< In a rolling plan, the event of the first row.
  bool needs_windows = false;

  void clear() {
    frames.clear();
    windows.clear();
    offset_rows.clear();
  }
};

/// Immutable, and safe to use from several threads.
class WindowPlan {
 public:
  WindowPlan() = default;
  WindowPlan(const WindowPlan&) = delete;
  WindowPlan& operator=(const WindowPlan&) = delete;
  virtual ~WindowPlan() = default;

  [[nodiscard]] virtual WindowKind get_kind() const = 0;
  [[nodiscard]] virtual const Axis& get_axis() const = 0;

  /// The declared size of a grid's windows, or of those of one override. Null if they are
  /// unbounded, and in other plans.
  [[nodiscard]] virtual const Interval* get_window_size(
      std::optional<std::size_t> /*override_index*/) const {
    return nullptr;
  }

  /// The length of a window, a gap or a frame, as an estimate of the most that events lie apart.
  [[nodiscard]] virtual Ticks get_typical_length() const = 0;

  /// Whether a key has rows even where it has no events.
  [[nodiscard]] virtual bool keeps_empty_windows() const { return false; }
  /// Whether `select_rows` needs the extent of all keys' times.
  [[nodiscard]] virtual bool needs_time_extent() const { return false; }

  [[nodiscard]] virtual RowSelection select_rows(const BoundFilter& filter,
                                                 Window /*time_extent*/) const {
    return {filter, {}};
  }

  /// The times of all events that decide the rows within `filter` and their frames, or the frames
  /// of one override. Other events may be left out or not, without effect.
  [[nodiscard]] virtual Window get_required_times(
      const BoundFilter& filter, std::optional<std::size_t> override_index) const = 0;

  /// The selected rows that belong to the events `slice`. Slices that partition the events
  /// partition the rows in the same order.
  [[nodiscard]] virtual RowCursor find_rows(const TimeColumn& times, Frame slice,
                                            const RowSelection& selection) const = 0;

  /// Appends the next rows to the empty `list`, at most `max_count` and possibly none.
  virtual void list_frames(const TimeColumn& times, const RowSelection& selection,
                           std::size_t max_count, RowCursor& cursor, FrameList& list,
                           InterruptChecker& interrupt) const = 0;

  /// Appends to the empty `list` the frames that an override gives the rows of `base`.
  virtual void list_override_frames(std::size_t /*override_index*/, const TimeColumn& /*times*/,
                                    const FrameList& /*base*/, FrameList& /*list*/) const {}
};

std::unique_ptr<WindowPlan> make_grid_plan(const GridSettings& settings, bool is_text,
                                           bool keeps_empty_windows,
                                           std::span<const FrameOverride> overrides);
std::unique_ptr<WindowPlan> make_session_plan(Axis axis, const Duration& gap);
std::unique_ptr<WindowPlan> make_rolling_plan(Axis axis, const RollingSettings& settings,
                                              std::span<const FrameOverride> overrides);

/// The events in `range`. The search starts at `hint`.
inline Frame find_events(const TimeColumn& times, Window range, Frame hint) {
  const std::size_t begin = times.find_lower_bound(range.start, hint.begin);
  return {begin, std::max(begin, times.find_lower_bound(range.end, std::max(begin, hint.end)))};
}

/// The window of a row that OFFSET has moved to a position that does not exist.
constexpr Window kMissingWindow = kNoTimes;

/// The windows of `grid` whose bounds may be within `filter`.
WindowRange find_candidate_windows(const Grid& grid, const BoundFilter& filter);

}  // namespace hopper
