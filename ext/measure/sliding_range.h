#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "events/frame.h"
#include "numeric/exact_sum.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// The range of indexes that an accumulator holds.
class SlidingRange {
 public:
  void invalidate() { is_valid_ = false; }

  /// Calls `apply(change, index)` for each index that leaves or enters, where `change()` is a
  /// constant `Change`. Calls `clear()` first if starting from scratch takes fewer changes.
  template <class Clear, class Apply>
  [[gnu::always_inline]] void move_to(Frame next, InterruptChecker& interrupt, Clear clear,
                                      Apply apply) {
    if (is_valid_ && next == range_) return;
    // The range is invalid until the changes are complete, in case they are interrupted.
    if (!std::exchange(is_valid_, false) || !range_.slides_to(next)) {
      clear();
      range_ = {next.begin, next.begin};
    }
    interrupt.for_each(range_.begin, next.begin, [&](std::size_t index) {
      apply(std::integral_constant<Change, Change::kRemove>(), index);
    });
    interrupt.for_each(range_.end, next.end, [&](std::size_t index) {
      apply(std::integral_constant<Change, Change::kAdd>(), index);
    });
    range_ = next;
    is_valid_ = true;
  }

 private:
  Frame range_;
  bool is_valid_ = false;
};

}  // namespace hopper
