#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "events/time_column.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"
#include "time/axis.h"

namespace hopper {

/// The events of one key as aligned columns. A source writes them in its own order; `finish` then
/// sorts them by time, and equal times keep that order.
class KeyEvents {
 public:
  /// Makes the list empty, with capacity for `max_count` events in the columns `input_indexes`.
  /// The axis and the indexes outlive the use.
  void reset(const Axis& axis, std::span<const std::size_t> input_indexes, std::size_t max_count);

  /// Reserves the next `count` events, and returns the index of the first.
  std::size_t append(std::size_t count) {
    size_ += count;
    return size_ - count;
  }

  [[gnu::always_inline]] void set_time(std::size_t index, RawTime time) {
    if (axis_->is_plain(time)) {
      times_.wholes[index] = time.bits;
    } else {
      set_ticks(index, axis_->read(time));
    }
  }

  /// The storage of the times, for those that are `Axis::is_plain`.
  std::int64_t* get_plain_times() { return times_.wholes.data(); }
  double* get_cells(std::size_t input_index) { return columns_[input_index].data(); }

  void finish(InterruptChecker& interrupt);

  [[nodiscard]] const Axis& get_axis() const { return *axis_; }
  [[nodiscard]] std::span<const std::size_t> get_input_indexes() const { return input_indexes_; }
  [[nodiscard]] const TimeColumn& get_times() const { return times_; }
  [[nodiscard]] std::span<const double> get_column(std::size_t input_index) const {
    return columns_[input_index];
  }

 private:
  void set_ticks(std::size_t index, Ticks time);
  [[nodiscard]] bool is_sorted(InterruptChecker& interrupt) const;
  void sort(InterruptChecker& interrupt);

  const Axis* axis_ = nullptr;
  std::span<const std::size_t> input_indexes_;
  TimeColumn times_;
  std::vector<Buffer<double>> columns_;  // By input index. Those that are not read stay empty.
  std::size_t size_ = 0;
};

}  // namespace hopper
