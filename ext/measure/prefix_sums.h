#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "events/frame.h"
#include "numeric/narrow_sums.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// The exact sums of any frame of a column, as the difference of two prefix sums. `Sums` is
/// `NarrowTotal` or `NarrowSums`.
///
/// A ring buffer holds the latest prefixes, so each cell is read once. The begin of a frame that is
/// longer than the ring advances separately, which reads each cell again.
template <class Sums>
class PrefixSums {
 public:
  explicit PrefixSums(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  /// Cells that are NaN are skipped.
  void reset(std::span<const double> cells) {
    cells_ = cells;
    rescaled_frame_ = {};
    const std::size_t ring_size = std::bit_ceil(std::min(cells.size(), kReadAhead) + 1) * 2;
    if (ring_.size() < ring_size) resize_ring(ring_size);
    restart_at(0);
  }

  /// No cell at or past `limit` is read, except for a frame that contains it.
  void set_read_limit(std::size_t limit) { read_limit_ = limit; }

  /// False if the frame's values need more than a `NarrowScale`.
  [[gnu::always_inline]] bool try_get_sums(Frame frame, Sums& sums) {
    const Sums* begin_sums = &ring_[frame.begin & index_mask_];
    if (frame.begin < first_prefix_ || frame.end > last_prefix_) {
      if (!try_load(frame) && !(try_rescale(frame) && try_load(frame))) return false;
      begin_sums = &begin_sums_;
    }
    sums = ring_[frame.end & index_mask_];
    sums.template apply<Change::kRemove>(*begin_sums);
    return true;
  }

  /// The `Term::position` of the unit of the latest sums.
  [[nodiscard]] int get_position() const { return scale_.get_position(); }

 private:
  static constexpr std::size_t kReadAhead = 127;
  static constexpr std::size_t kMaxRingSize = 8192;

  void resize_ring(std::size_t size) {
    resize_for_overwrite(ring_, size);
    index_mask_ = size - 1;
  }

  void restart_at(std::size_t index) {
    first_prefix_ = last_prefix_ = begin_index_ = index;
    ring_[index & index_mask_] = begin_sums_ = {};
  }

  /// Sets `begin_sums_`, and extends the ring to the frame's end.
  [[gnu::noinline]] bool try_load(Frame frame) {
    const bool is_begin_evicted = frame.begin < first_prefix_;
    if (is_begin_evicted && frame.size() + kReadAhead < kMaxRingSize &&
        ring_.size() <= frame.size() + kReadAhead) {
      resize_ring(std::bit_ceil(frame.size() + kReadAhead + 1));
      restart_at(frame.begin);
    } else if (frame.begin < begin_index_ || frame.begin > last_prefix_ ||
               frame.end < first_prefix_) {
      restart_at(frame.begin);
    } else if (is_begin_evicted) {
      add_cells<false>(begin_sums_, begin_index_, frame.begin);
    } else {
      begin_sums_ = ring_[frame.begin & index_mask_];
    }
    begin_index_ = frame.begin;
    if (frame.end > last_prefix_)
      extend_ring(std::clamp(read_limit_, frame.end, frame.end + kReadAhead));
    return frame.end <= last_prefix_;
  }

  /// Stops early at a value outside `scale_`.
  void extend_ring(std::size_t end) {
    Sums sums = ring_[last_prefix_ & index_mask_];
    last_prefix_ = add_cells<true>(sums, last_prefix_, end);
    if (last_prefix_ - first_prefix_ > index_mask_) first_prefix_ = last_prefix_ - index_mask_;
  }

  /// Returns `end`, or the index of the first value outside `scale_`.
  template <bool kStoresPrefixes>
  std::size_t add_cells(Sums& sums, std::size_t index, std::size_t end) {
    while (index < end) {
      const std::size_t slice_end = std::min(end, index + 2 * kReadAhead);
      interrupt_.record_work(slice_end - index);
      index = add_run<kStoresPrefixes, &NarrowScale::try_convert_positive>(sums, index, slice_end);
      if (index == slice_end) continue;
      index = add_run<kStoresPrefixes, &NarrowScale::try_convert>(sums, index, slice_end);
      if (index < slice_end) break;
    }
    return index;
  }

  template <bool kStoresPrefixes, auto kTryConvert>
  [[gnu::noinline, gnu::flatten]] std::size_t add_run(Sums& result, std::size_t index,
                                                      std::size_t end) {
    // Locals, because a store to the ring may alias any member.
    Sums sums = result;
    const NarrowScale scale = scale_;
    const double* cells = cells_.data();
    const std::span<Sums> ring = ring_;
    const std::size_t index_mask = index_mask_;
    for (NarrowTerm term; index < end && (scale.*kTryConvert)(cells[index], term);) {
      sums.template apply<Change::kAdd>(term);
      ++index;
      if constexpr (kStoresPrefixes) ring[index & index_mask] = sums;
    }
    result = sums;
    return index;
  }

  // Rescaling is O(frame size), so it waits until frames have moved or grown by that much.
  [[gnu::noinline]] bool try_rescale(Frame frame) {
    if (frame.begin < rescaled_frame_.end && frame.end > rescaled_frame_.begin &&
        frame.size() < 2 * rescaled_frame_.size()) {
      return false;
    }
    rescaled_frame_ = frame;
    NarrowScale scale;
    for (const double x : cells_.subspan(frame.begin, frame.size())) {
      if (x != 0 && !std::isnan(x) && !scale.try_extend(x)) return false;
      interrupt_.record_work(1);
    }
    scale.maximize_span();
    scale_ = scale;
    restart_at(frame.begin);
    return true;
  }

  InterruptChecker& interrupt_;
  std::span<const double> cells_;
  std::size_t read_limit_ = 0;
  NarrowScale scale_;
  Frame rescaled_frame_;

  // Prefix i has the sums of the cells from the last restart up to index i, exclusive.
  Buffer<Sums> ring_;
  std::size_t index_mask_ = 0;
  std::size_t first_prefix_ = 0;
  std::size_t last_prefix_ = 0;
  Sums begin_sums_{};
  std::size_t begin_index_ = 0;
};

}  // namespace hopper
