#pragma once

#include "time/interval.h"

namespace hopper {

/// A session is a run of events in which none follows the one before it by more than a gap.
class SessionRule {
 public:
  /// The axis outlives the rule.
  SessionRule(const Axis& axis, const Duration& gap) : gap_(axis, gap) {}

  [[nodiscard]] const Interval& get_gap() const { return gap_; }

  /// The `window_end` of a session whose last event is at `last_time`.
  [[nodiscard]] Ticks get_end(Ticks last_time) const { return gap_.add_to(last_time); }

  [[nodiscard]] bool is_continued(Ticks last_time, Ticks next_time) const {
    return next_time <= get_end(last_time);
  }

 private:
  Interval gap_;
};

}  // namespace hopper
