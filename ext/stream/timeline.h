#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "stream/stream_definition.h"
#include "stream/stream_state.h"
#include "time/interval.h"
#include "window/grid.h"
#include "window/session_rule.h"

namespace hopper {

/// The options in force, with durations in ticks.
struct StreamOptions {
  Ticks lateness = 0;
  std::optional<Ticks> max_ahead;
  std::string max_ahead_label;
  std::int64_t max_events = 0;
  bool keeps_rejects = false;
  std::optional<Interval> retention;
  /// Whether times are known to be those of the machine's clock, and not just any numbers.
  bool has_unix_times = false;
  /// Without `ambiguous=`, a repeated clock time is its second instant if the first is late.
  bool retries_repeated_times = false;
};

/// A range of times whose events all belong to the same windows. In a session stream, one tick.
/// The members that end in `_at` are watermarks.
struct Slice {
  Window times;
  bool has_windows = false;  ///< False outside `from=` and `to=`.
  WindowIndex first_window = 0;
  Ticks late_at = kFarFuture;     ///< From here on, an event in the slice is late.
  Ticks due_at = kFarFuture;      ///< None of its windows closes before this.
  Ticks expires_at = kFarFuture;  ///< From here on, an event in the slice joins no window.
};

/// The first open window of a grid, and what follows from it.
struct Frontier {
  WindowIndex first_open = -kFarFuture;
  /// The watermark at which that window closes, which is also the end of its events.
  Ticks due_at = -kFarFuture;
  /// Events from this time on are in an open window.
  Ticks buffered_from = -kFarFuture;
  /// The start of the last closed window, whose events decide which keys get an empty row.
  Ticks previous_start = -kFarFuture;
};

/// A stream's windows and options for one type of times, text or numbers. Lookups are cached, so
/// it belongs to one thread.
class Timeline {
 public:
  /// An error for an invalid duration or option.
  Timeline(const StreamDefinition& definition, const StreamState& state, bool is_text);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() = default;

  /// For the type of the stream's times; while that is not known, for a type that is valid.
  static std::unique_ptr<Timeline> create(const StreamDefinition& definition,
                                          const StreamState& state);

  [[nodiscard]] const Axis& get_axis() const { return *axis_; }
  [[nodiscard]] const StreamOptions& get_options() const { return options_; }
  [[nodiscard]] const TimeSettings& get_time_settings() const { return time_settings_; }

  /// Exactly one of the two is not null.
  [[nodiscard]] const Grid* get_grid() const { return grid_.get(); }
  [[nodiscard]] const SessionRule* get_session_rule() const { return session_rule_.get(); }

  /// What to add to a window's bound for the range of its events.
  [[nodiscard]] Ticks get_event_offset() const { return grid_ ? grid_->get_event_offset() : 0; }

  /// An error if a bound of one of its windows cannot be written. Valid until the next call.
  const Slice& find_slice(Ticks time) {
    if (time < slice_.times.start || time >= slice_.times.end) {
      slice_ = grid_ ? compute_grid_slice(time) : compute_session_slice(time);
    }
    return slice_;
  }

  // For a grid. A result is valid until the next call of either.
  const Frontier& find_frontier(Ticks watermark);
  /// The frontier once the windows before `index` have closed.
  const Frontier& get_frontier(WindowIndex index);

  /// `state.closed_through`, checked against the axis.
  [[nodiscard]] Ticks read_closed_through(const StreamState& state) const;

  /// A bound or a watermark as a table holds it; nothing if `value` is not a time.
  [[nodiscard]] std::optional<Ticks> read_stored_time(Value value) const;

 private:
  [[nodiscard]] Slice compute_grid_slice(Ticks time) const;
  [[nodiscard]] Slice compute_session_slice(Ticks time) const;
  [[nodiscard]] Frontier compute_frontier(WindowIndex index) const;

  struct CachedFrontier {
    WindowIndex index = kFarFuture;
    Frontier frontier;
  };

  TimeSettings time_settings_;
  std::unique_ptr<Grid> grid_;
  std::unique_ptr<Axis> session_axis_;
  std::unique_ptr<SessionRule> session_rule_;
  const Axis* axis_ = nullptr;
  WindowRange allowed_windows_;
  StreamOptions options_;

  Slice slice_;
  std::array<CachedFrontier, 2> frontiers_;
};

}  // namespace hopper
