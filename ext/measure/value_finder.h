#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "events/frame.h"
#include "events/packed_value.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// One end of a frame.
enum class FrameEnd : std::uint8_t { kFirst, kLast };

/// Finds the first or last cell of a frame that is not missing. It caches the latest run of missing
/// cells, so frames that move forward read each cell once.
template <FrameEnd kEnd>
class ValueFinder {
 public:
  void reset(std::span<const double> cells) {
    cells_ = cells;
    missing_ = {};
  }

  /// `kNullCell` if all cells of `frame` are missing.
  double find_value(Frame frame, InterruptChecker& interrupt) {
    if (frame.empty()) return kNullCell;
    const std::size_t index = kEnd == FrameEnd::kFirst ? frame.begin : frame.end - 1;
    if (!is_missing_at(index)) return cells_[index];
    return kEnd == FrameEnd::kFirst ? scan_forward(frame, interrupt)
                                    : scan_backward(frame, interrupt);
  }

 private:
  [[nodiscard]] bool is_missing_at(std::size_t index) const {
    return PackedValue(cells_[index]).is_missing();
  }

  double scan_forward(Frame frame, InterruptChecker& interrupt) {
    if (frame.begin < missing_.begin || frame.begin > missing_.end) {
      missing_ = {frame.begin, frame.begin};
    }
    for (; missing_.end < frame.end; ++missing_.end) {
      if (!is_missing_at(missing_.end)) return cells_[missing_.end];
      interrupt.record_work(1);
    }
    return kNullCell;
  }

  double scan_backward(Frame frame, InterruptChecker& interrupt) {
    const Frame cached = std::exchange(missing_, {frame.end, frame.end});
    while (missing_.begin > frame.begin) {
      if (missing_.begin > cached.begin && missing_.begin <= cached.end) {
        missing_.begin = cached.begin;
        continue;
      }
      if (!is_missing_at(missing_.begin - 1)) return cells_[missing_.begin - 1];
      --missing_.begin;
      interrupt.record_work(1);
    }
    return kNullCell;
  }

  std::span<const double> cells_;
  Frame missing_;
};

}  // namespace hopper
