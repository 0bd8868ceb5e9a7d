// A block of events, several frames long, is sorted once. The frame is then a set of positions in
// the sorted block, and a rank is the number of members before a position: O(log(n / 64)).

#include "measure/rolling_rank.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "numeric/exact_sum.h"
#include "numeric/undefined.h"
#include "support/buffer.h"
#include "support/radix_argsort.h"

namespace hopper {
namespace {

/// A bitmap, with a binary tree of the number of members in its words.
class CountingBitmap {
 public:
  void reset(std::size_t limit) {
    words_.assign(std::bit_ceil(limit / 64 + 1), 0);
    counts_.assign(2 * words_.size(), 0);
  }

  template <Change kChange>
  void apply(std::uint32_t position) {
    words_[position / 64] ^= std::uint64_t{1} << position % 64;
    for (std::size_t node = words_.size() + position / 64; node > 1; node /= 2) {
      counts_[node] = kChange == Change::kAdd ? counts_[node] + 1 : counts_[node] - 1;
    }
  }

  // Unlike in a Fenwick tree, the number of steps is constant, so no branch is mispredicted.
  [[nodiscard]] std::uint32_t count_below(std::uint32_t position) const {
    const std::uint64_t lower_bits = (std::uint64_t{1} << position % 64) - 1;
    auto count = static_cast<std::uint32_t>(std::popcount(words_[position / 64] & lower_bits));
    for (std::size_t node = words_.size() + position / 64; node > 1; node /= 2) {
      count += counts_[node - 1] * static_cast<std::uint32_t>(node % 2);
    }
    return count;
  }

 private:
  Buffer<std::uint64_t> words_;
  Buffer<std::uint32_t> counts_;  // Node i has the children 2i and 2i + 1.
};

class RollingRankEvaluator final : public FrameEvaluator {
 public:
  explicit RollingRankEvaluator(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  void start_key(const MeasureInput& input) override {
    values_ = input.columns[0];
    block_ = {};
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const std::size_t event = batch.first_event + row;
      if (std::isnan(values_[event])) {
        for (const ResultWriter& writer : results) writer.cells[row] = kNullCell;
        continue;
      }
      const Frame frame = batch.frames[row];
      const std::uint64_t rank = frame.empty() ? 1 : 1 + count_lower_values(frame, event);
      for (const ResultWriter& writer : results) writer.set_count(row, rank);
    }
  }

 private:
  struct SortedPosition {
    std::uint32_t own;
    std::uint32_t first_equal;
  };

  std::uint32_t count_lower_values(Frame frame, std::size_t event) {
    // With OFFSET, the row lies outside its frame.
    const Frame needed{std::min(frame.begin, event), std::max(frame.end, event + 1)};
    if (needed.begin < block_.begin || needed.end > block_.end) sort_block(needed);
    // Always slides within a block, because clearing the bitmap costs O(block size).
    const Frame previous = std::exchange(members_range_, frame);
    apply_range<Change::kAdd>(previous.end, frame.end);
    apply_range<Change::kAdd>(frame.begin, previous.begin);
    apply_range<Change::kRemove>(previous.begin, frame.begin);
    apply_range<Change::kRemove>(frame.end, previous.end);
    return members_.count_below(positions_[event - block_.begin].first_equal);
  }

  template <Change kChange>
  [[gnu::always_inline]] void apply_range(std::size_t begin, std::size_t end) {
    interrupt_.for_each(begin, end, [&](std::size_t event) {
      members_.apply<kChange>(positions_[event - block_.begin].own);
    });
  }

  void sort_block(Frame needed) {
    block_ = {};
    const std::size_t size =
        std::min(std::max<std::size_t>(4 * needed.size(), 1000), values_.size() - needed.begin);
    resize_for_overwrite(sort_keys_, size);
    resize_for_overwrite(positions_, size);
    // As +Inf, a NULL is below no value.
    interrupt_.for_each(0, size, [&](std::size_t i) {
      const double value = values_[needed.begin + i];
      sort_keys_[i] = std::isnan(value) ? kInfinity : value + 0.0;
    });
    order_.sort(std::span<const double>(sort_keys_), interrupt_);
    std::uint32_t first_equal = 0;
    interrupt_.for_each_scattered(0, size, [&](std::size_t position) {
      const auto own = static_cast<std::uint32_t>(position);
      const bool is_tie = sort_keys_[order_[own]] == sort_keys_[order_[first_equal]];
      first_equal = is_tie ? first_equal : own;
      positions_[order_[own]] = {own, first_equal};
    });
    members_.reset(size);
    members_range_ = {needed.begin, needed.begin};
    block_ = {needed.begin, needed.begin + size};
  }

  InterruptChecker& interrupt_;
  std::span<const double> values_;
  Frame block_;
  Buffer<double> sort_keys_;
  RadixArgsort order_;
  Buffer<SortedPosition> positions_;  // Of each event of the block.
  CountingBitmap members_;
  Frame members_range_;
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_rolling_rank_evaluator(
    std::span<const MeasureCall> /*calls*/, const EvaluatorContext& context) {
  return std::make_unique<RollingRankEvaluator>(*context.interrupt);
}

}  // namespace hopper
