#pragma once

#include <memory>
#include <optional>
#include <span>

#include "events/time_column.h"
#include "stream/frame_measures.h"
#include "support/buffer.h"
#include "window/session_rule.h"

namespace hopper {

/// The buffered events of one key, as columns. Events are appended in any order and sorted on
/// demand; equal times keep the order of their arrival.
class EventSeries {
 public:
  /// `measures` outlives the series.
  EventSeries(FrameMeasures& measures, const Axis& axis);

  [[nodiscard]] std::size_t size() const { return times_.size() - begin_; }

  /// `time` is later than every expired event.
  void add_event(Ticks time, std::span<const Value> operands);

  std::optional<Ticks> get_first_time();
  std::size_t count_before(Ticks time);

  /// Removes the events before `time`, and returns the newest of their times.
  std::optional<Ticks> expire_before(Ticks time);

  /// The results over the events before `end`, of which there is at least one.
  void evaluate_before(Ticks end, std::span<Value> results);

  /// The end of the first session. The series is not empty.
  Ticks find_first_session_end(const SessionRule& rule);

  /// The number of events in the sessions that end before `watermark`.
  std::size_t count_in_ended_sessions(const SessionRule& rule, Ticks watermark);

  /// Frees the memory of an empty series, unless that is small enough to keep for another key.
  void free_large_columns();

 private:
  void grow();
  void sort();
  [[nodiscard]] std::size_t find_session_last(const SessionRule& rule, std::size_t index) const;

  FrameMeasures* measures_;
  TimeColumn times_;
  Buffer<double> cells_;  // A column of `capacity_` cells for each operand.
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;  // The events before it have expired.
  std::size_t sorted_end_ = 0;
  // The events last evaluated. In a session stream, those known to be in the first session.
  Frame frame_;
  std::unique_ptr<SlidingState> sliding_;
};

}  // namespace hopper
