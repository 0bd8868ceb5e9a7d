#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "time/ticks.h"

namespace hopper {

enum class WindowKind : std::uint8_t { kGrid, kSession, kRolling, kPartition };

/// The times [start, end).
struct Window {
  Ticks start = 0;
  Ticks end = 0;

  [[nodiscard]] bool empty() const { return start >= end; }
  [[nodiscard]] bool contains(Ticks time) const { return time >= start && time < end; }
  bool operator==(const Window&) const = default;

  [[nodiscard]] Window intersect(Window other) const {
    return {std::max(start, other.start), std::min(end, other.end)};
  }

  /// The smallest window that contains both.
  [[nodiscard]] Window unite(Window other) const {
    return {std::min(start, other.start), std::max(end, other.end)};
  }
};

constexpr Window kAllTimes{-kFarFuture, kFarFuture};
/// The identity of `unite`.
constexpr Window kNoTimes{kFarFuture, -kFarFuture};

/// The index of a window in its grid.
using WindowIndex = Int128;

/// The windows from `first` to `last`, both included.
struct WindowRange {
  WindowIndex first = 0;
  WindowIndex last = -1;

  [[nodiscard]] bool empty() const { return first > last; }

  [[nodiscard]] WindowRange intersect(WindowRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }
};

/// Where OFFSET has moved a row of a rolling view.
struct RowPosition {
  Ticks time = 0;
  std::size_t event_end = 0;  ///< The count of events up to and including that row.
};

}  // namespace hopper
