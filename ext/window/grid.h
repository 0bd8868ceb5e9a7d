#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "time/axis.h"
#include "time/duration.h"
#include "time/raw_time.h"
#include "time/ticks.h"
#include "time/wall_clock.h"
#include "window/window.h"

namespace hopper {

enum class GridKind : std::uint8_t { kHopping, kTumbling, kCumulative };

/// A grid as the query gives it, before it is known whether times are text or numbers.
struct GridSettings {
  GridKind kind = GridKind::kHopping;
  std::string_view usage;  ///< The call with its arguments named, for messages.
  Duration size;
  Duration hop;  ///< Or the step of a cumulative grid.
  TimeSettings time;
  std::optional<RawTime> origin, from, to;
  bool is_right_closed = false;  ///< `closed=right`: windows are (start, end].
};

/// The windows [origin + k*hop, origin + k*hop + size), for every integer k. In a cumulative grid,
/// window k instead ends k + 1 steps after the origin, and starts at the multiple of size before.
///
///   Grid grid(size 10, hop 4);
///   grid.find_windows(21, 21);  // 3 to 5: [12,22) [16,26) [20,30)
///
/// Bounds are counted on a `WallClock`, in ticks or in months. Neither the start nor the end ever
/// decreases as k grows. All methods may be called from several threads at once.
class Grid {
 public:
  Grid(const GridSettings& settings, bool is_text);

  [[nodiscard]] const Axis& get_axis() const { return axis_; }

  /// Whether bounds count the local time of `timezone=`, so that windows differ in length at a zone
  /// transition. True if the hop, or a cumulative grid's size, exceeds an hour.
  [[nodiscard]] bool is_on_wall_clock() const { return is_on_wall_clock_; }

  /// The windows that `from=` and `to=` allow.
  [[nodiscard]] WindowRange get_allowed_range() const { return allowed_range_; }

  /// The bounds that window `k` reports.
  [[nodiscard]] Window get_window(WindowIndex k) const {
    if (k < first_regular_index_) return get_irregular_window(k);
    const Ticks start = origin_ + k * hop_;
    return {start, start + size_};
  }

  /// The event times that belong to `window`, as [start, end).
  [[nodiscard]] Window get_event_range(Window window) const {
    return {window.start + event_offset_, window.end + event_offset_};
  }

  /// What `get_event_range` adds to each bound: one tick under `closed=right`, otherwise 0.
  [[nodiscard]] Ticks get_event_offset() const { return event_offset_; }

  /// The first window whose event range ends after `time`.
  [[nodiscard]] WindowIndex find_first_ending_after(Ticks time) const;

  /// The last window whose event range starts at or before `time`.
  [[nodiscard]] WindowIndex find_last_starting_by(Ticks time) const;

  /// The allowed windows that hold an event time from `first` to `last`.
  [[nodiscard]] WindowRange find_windows(Ticks first, Ticks last) const {
    return {std::max(allowed_range_.first, find_first_ending_after(first)),
            std::min(allowed_range_.last, find_last_starting_by(last))};
  }

  /// False for a window that a zone transition leaves empty, or makes a duplicate of the next.
  [[nodiscard]] bool has_window(WindowIndex k) const {
    return !may_skip_windows_ || is_distinct_window(k);
  }

  /// The first window from `k` on that exists.
  [[nodiscard]] WindowIndex find_next_existing(WindowIndex k) const {
    while (!has_window(k)) ++k;
    return k;
  }

  [[nodiscard]] WindowIndex find_previous_existing(WindowIndex k) const {
    while (!has_window(k)) --k;
    return k;
  }

  /// An error unless both bounds can be results.
  void require_writable(Window window) const {
    axis_.require_writable(window.start);
    axis_.require_writable(window.end);
  }

 private:
  void set_lengths(const GridSettings& settings);
  void check_lengths(const GridSettings& settings) const;
  void set_clock_and_origin(const GridSettings& settings);
  void set_origin_month();
  void configure_axis(const GridSettings& settings);

  [[nodiscard]] Window get_irregular_window(WindowIndex k) const;
  [[nodiscard]] bool is_distinct_window(WindowIndex k) const;
  [[nodiscard]] bool are_in_same_windows(Ticks a, Ticks b) const;

  // A *position* is a distance from the origin on the wall clock, in ticks or in months.
  [[nodiscard]] Ticks convert_position_to_local(Int128 position, bool in_months) const;
  [[nodiscard]] Int128 convert_local_to_position(Ticks local_time, bool in_months) const;
  [[nodiscard]] Ticks get_day_length() const {
    return Ticks{kSecondsPerDay} * axis_.get_ticks_per_second();
  }

  Axis axis_;
  bool is_cumulative_;
  bool size_in_months_;
  bool hop_in_months_;
  bool is_on_wall_clock_ = false;
  bool may_skip_windows_ = false;
  int event_offset_ = 0;
  Int128 size_ = 0;
  Int128 hop_ = 0;
  WallClock clock_;
  Ticks origin_ = 0;
  /// From this window on, bounds are linear in the index.
  WindowIndex first_regular_index_ = WallClock::kNever;
  std::int64_t origin_month_ = 0;
  Ticks origin_in_month_ = 0;
  WindowRange allowed_range_{-kFarFuture, kFarFuture};
};

}  // namespace hopper
