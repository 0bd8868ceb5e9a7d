#pragma once

#include <cstddef>

namespace hopper {

/// The indexes [begin, end) of an array.
struct Frame {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
  bool operator==(const Frame&) const = default;

  /// Whether `next` is reached by moving forward, with fewer changes than a restart takes.
  [[nodiscard]] bool slides_to(Frame next) const {
    return begin <= next.begin && end <= next.end &&
           (next.begin - begin) + (next.end - end) < next.size();
  }
};

}  // namespace hopper
