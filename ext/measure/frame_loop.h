#pragma once

#include <algorithm>
#include <span>

#include "measure/measure.h"

namespace hopper {

/// From the begin of the first frame that is not empty to the end of the last.
inline Frame get_extent(std::span<const Frame> frames) {
  const auto first = std::ranges::find_if_not(frames, &Frame::empty);
  if (first == frames.end()) return {};
  const auto last = std::ranges::find_if_not(frames.rbegin(), frames.rend(), &Frame::empty);
  return {first->begin, std::max(first->end, last->end)};
}

/// Calls `evaluate(frame, row)` for each frame that is not empty and differs from the one before
/// it. The results of an empty frame are NULL, and those of a repeated one are copied.
template <std::size_t kExtent, class Evaluate>
[[gnu::noinline, gnu::flatten]] void for_each_new_frame(
    std::span<const Frame> frames, std::span<const ResultWriter, kExtent> results,
    Evaluate evaluate) {
  for (std::size_t row = 0; row < frames.size(); ++row) {
    const Frame frame = frames[row];
    if (frame.empty()) {
      for (const ResultWriter& writer : results) writer.cells[row] = kNullCell;
    } else if (row > 0 && frame.end == frames[row - 1].end &&
               frame.begin == frames[row - 1].begin) {
      for (const ResultWriter& writer : results) writer.cells[row] = writer.cells[row - 1];
    } else {
      evaluate(frame, row);
    }
  }
}

}  // namespace hopper
