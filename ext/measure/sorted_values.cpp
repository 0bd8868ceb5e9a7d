#include "measure/sorted_values.h"

#include "numeric/binary_search.h"

namespace hopper {
namespace {

constexpr std::size_t kMinSplitSize = 128;

template <class Container>
auto get_iterator(Container& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace

void SortedValues::insert(double x) {
  const std::size_t block = count_below(separators_, x);
  Buffer<double>& values = blocks_[block];
  values.insert(get_iterator(values, count_below(values, x)), x);
  update_after_resize(block, 1);
}

void SortedValues::erase(double x) {
  std::size_t block = count_below(separators_, x);
  // A value that equals a separator may lie on either side of it.
  if (blocks_[block].back() < x) ++block;
  Buffer<double>& values = blocks_[block];
  values.erase(get_iterator(values, count_below(values, x)));
  update_after_resize(block, -1);
}

void SortedValues::update_after_resize(std::size_t block, int change) {
  std::for_each(get_iterator(first_ranks_, block + 1), first_ranks_.end(),
                [change](std::size_t& start) { start += static_cast<std::size_t>(change); });
  if (blocks_[block].size() < kMinSplitSize / 8 && blocks_.size() > 1) {
    block = std::min(block, blocks_.size() - 2);
    merge_with_next_block(block);
  }
  if (blocks_[block].size() >= std::max(kMinSplitSize, blocks_.size())) split_block(block);
}

void SortedValues::split_block(std::size_t block) {
  const std::size_t half = blocks_[block].size() / 2;
  Buffer<double> upper(get_iterator(blocks_[block], half), blocks_[block].end());
  blocks_.insert(get_iterator(blocks_, block + 1), std::move(upper));
  blocks_[block].resize(half);
  separators_.insert(get_iterator(separators_, block), blocks_[block].back());
  first_ranks_.insert(get_iterator(first_ranks_, block + 1), first_ranks_[block] + half);
}

void SortedValues::merge_with_next_block(std::size_t block) {
  const Buffer<double>& next = blocks_[block + 1];
  blocks_[block].insert(blocks_[block].end(), next.begin(), next.end());
  blocks_.erase(get_iterator(blocks_, block + 1));
  separators_.erase(get_iterator(separators_, block));
  first_ranks_.erase(get_iterator(first_ranks_, block + 1));
}

}  // namespace hopper
