#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "events/frame.h"
#include "measure/rank_set.h"
#include "numeric/quantile.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"
#include "support/radix_argsort.h"

namespace hopper {

/// Order statistics of a frame that slides over a column.
///
/// A block several frames long is sorted once, which gives each of its values a position. The frame
/// is then a set of positions, and a quantile a cursor that steps through the set. Amortised O(1)
/// for each value that enters or leaves, whatever the frame's length.
class SlidingRanks {
 public:
  SlidingRanks(std::size_t cursor_count, InterruptChecker& interrupt)
      : interrupt_(interrupt), cursors_(cursor_count) {}

  /// Cells that are NaN are skipped.
  void reset(std::span<const double> cells) {
    cells_ = cells;
    block_ = {};
  }

  /// `frame` is not empty. No block that has to be sorted for it extends past `read_limit`, unless
  /// the frame does. `kCursorCount` is the number of cursors, or `std::dynamic_extent`.
  template <std::size_t kCursorCount>
  [[gnu::always_inline]] void move_to(Frame frame, std::size_t read_limit) {
    if (frame.begin < block_.begin || frame.end > block_.end) sort_block(frame, read_limit);
    Frame next{frame.begin - block_.begin, frame.end - block_.begin};
    if (has_nulls_) next = {value_offsets_[next.begin], value_offsets_[next.end]};
    // A step backward wraps around, and so is large too.
    const std::size_t step = (next.begin - frame_.begin) | (next.end - frame_.end);
    if (step >= kMaxStep) return move_far(next);
    update_members<kCursorCount>(next);
    interrupt_.record_work(step);
  }

  /// The number of values in the frame.
  [[nodiscard]] std::size_t size() const { return frame_.size(); }

  /// The values at `rank` and at `rank + step`, where `step` is 0 or 1. O(1) for each rank that the
  /// cursor has to move.
  [[gnu::always_inline]] ValuePair get_values(std::size_t cursor_index, std::size_t rank,
                                              std::size_t step) {
    Cursor& cursor = cursors_[cursor_index];
    const auto distance = static_cast<std::ptrdiff_t>(rank - cursor.members_before);
    const std::size_t position = members_.find_relative(cursor.position, distance);
    cursor = {position, rank};
    return {get_value_at(position), get_value_at(members_.find_at_or_after(position + step))};
  }

  /// The value at a rank that jumps about, in O(log n).
  double get_value(std::size_t rank);

 private:
  struct Cursor {
    std::size_t position = 0;
    std::size_t members_before = 0;
  };

  static constexpr std::size_t kMaxStep = 1U << 13;

  [[nodiscard]] double get_value_at(std::size_t position) const {
    return block_values_[order_[position]];
  }

  template <std::size_t kCursorCount>
  [[gnu::always_inline]] void update_members(Frame next) {
    const Frame previous = std::exchange(frame_, next);
    const std::uint32_t* positions = positions_.data();
    if constexpr (kCursorCount == 1) {
      Cursor cursor = cursors_[0];  // A local stays in registers.
      for (std::size_t i = previous.end; i < next.end; ++i) {
        cursor.members_before += positions[i] < cursor.position ? 1 : 0;
        members_.insert(positions[i]);
      }
      for (std::size_t i = previous.begin; i < next.begin; ++i) {
        cursor.members_before -= positions[i] < cursor.position ? 1 : 0;
        members_.erase(positions[i]);
      }
      cursors_[0].members_before = cursor.members_before;
    } else {
      for (std::size_t i = previous.end; i < next.end; ++i) members_.insert(positions[i]);
      for (std::size_t i = previous.begin; i < next.begin; ++i) members_.erase(positions[i]);
      for (Cursor& cursor : cursors_) {
        cursor.members_before += count_below({previous.end, next.end}, cursor.position) -
                                 count_below({previous.begin, next.begin}, cursor.position);
      }
    }
  }

  [[nodiscard]] std::size_t count_below(Frame range, std::size_t position) const {
    if (range.size() == 1) return positions_[range.begin] < position ? 1 : 0;
    std::uint32_t count = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      count += positions_[i] < static_cast<std::uint32_t>(position) ? 1 : 0;
    }
    return count;
  }

  void move_far(Frame next);
  void sort_block(Frame frame, std::size_t read_limit);
  std::span<const double> remove_nulls(std::span<const double> cells);
  void clear_members(std::size_t index);
  void update_member_counts(std::size_t begin, std::size_t end, std::int32_t change);

  InterruptChecker& interrupt_;
  std::span<const double> cells_;
  Frame block_;
  std::span<const double> block_values_;

  bool has_nulls_ = false;
  Buffer<double> non_null_values_;
  Buffer<std::uint32_t> value_offsets_;  // For each of the block's cells, the values before it.

  RadixArgsort order_;
  Buffer<std::uint32_t> positions_;  // Of each of `block_values_`, in sorted order.
  Frame frame_;                      // In `block_values_`.
  RankSet members_;
  std::vector<Cursor> cursors_;

  // A Fenwick tree of the members in `counted_frame_`, which is updated only when it is read.
  Buffer<std::int32_t> member_counts_;
  Frame counted_frame_;
};

}  // namespace hopper
