#include "measure/sliding_ranks.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hopper {
namespace {

/// Blocks overlap by one frame, so longer ones sort less twice; shorter ones stay in the cache.
std::size_t get_block_length(std::size_t frame_length) {
  return frame_length + std::clamp<std::size_t>(7 * frame_length, 256,
                                                std::max<std::size_t>(2 * frame_length, 1U << 17));
}

}  // namespace

void SlidingRanks::move_far(Frame next) {
  if (next.begin < frame_.begin || next.end < frame_.end) clear_members(next.begin);
  while (frame_ != next) {
    const std::size_t end = std::min(next.end, frame_.end + kMaxStep);
    update_members<std::dynamic_extent>({std::min(next.begin, frame_.begin + kMaxStep), end});
    interrupt_.record_work(kMaxStep);
  }
}

void SlidingRanks::sort_block(Frame frame, std::size_t read_limit) {
  block_ = {};
  const std::size_t available = std::max(frame.end, read_limit) - frame.begin;
  const std::span<const double> cells =
      cells_.subspan(frame.begin, std::min(get_block_length(frame.size()), available));
  block_values_ = remove_nulls(cells);
  order_.sort(block_values_, interrupt_);
  resize_for_overwrite(positions_, block_values_.size());
  interrupt_.for_each_scattered(0, block_values_.size(), [this](std::size_t position) {
    positions_[order_[position]] = static_cast<std::uint32_t>(position);
  });
  clear_members(0);
  block_ = {frame.begin, frame.begin + cells.size()};
}

std::span<const double> SlidingRanks::remove_nulls(std::span<const double> cells) {
  std::size_t null_count = 0;
  interrupt_.for_each(0, cells.size(),
                      [&](std::size_t i) { null_count += std::isnan(cells[i]) ? 1 : 0; });
  has_nulls_ = null_count > 0;
  if (!has_nulls_) return cells;
  resize_for_overwrite(non_null_values_, cells.size() - null_count + 1);
  resize_for_overwrite(value_offsets_, cells.size() + 1);
  std::uint32_t count = value_offsets_[0] = 0;
  interrupt_.for_each(0, cells.size(), [&](std::size_t i) {
    non_null_values_[count] = cells[i];
    count += std::isnan(cells[i]) ? 0 : 1;
    value_offsets_[i + 1] = count;
  });
  return {non_null_values_.data(), count};
}

void SlidingRanks::clear_members(std::size_t index) {
  members_.reset(block_values_.size());
  std::ranges::fill(cursors_, Cursor{.position = block_values_.size() / 2});
  member_counts_.clear();
  frame_ = {index, index};
}

double SlidingRanks::get_value(std::size_t rank) {
  if (member_counts_.empty()) {
    member_counts_.assign(std::bit_ceil(block_values_.size()), 0);
    counted_frame_ = {frame_.begin, frame_.begin};
  }
  if (counted_frame_ != frame_) {
    update_member_counts(counted_frame_.end, frame_.end, 1);
    update_member_counts(counted_frame_.begin, frame_.begin, -1);
    counted_frame_ = frame_;
  }
  std::size_t position = 0;
  auto remaining = static_cast<std::int32_t>(rank);
  for (std::size_t step = member_counts_.size() / 2; step > 0; step /= 2) {
    const std::int32_t count = member_counts_[position + step];
    // Branchless: `count <= remaining` is unpredictable, so `mask` is -1 or 0.
    const std::int64_t mask = count <= remaining ? -1 : 0;
    position += step & static_cast<std::size_t>(mask);
    remaining -= count & static_cast<std::int32_t>(mask);
  }
  return get_value_at(position);
}

void SlidingRanks::update_member_counts(std::size_t begin, std::size_t end, std::int32_t change) {
  interrupt_.for_each(begin, end, [&](std::size_t i) {
    for (std::size_t node = std::size_t{positions_[i]} + 1; node < member_counts_.size();
         node += std::size_t{1} << std::countr_zero(node)) {
      member_counts_[node] += change;
    }
  });
}

}  // namespace hopper
