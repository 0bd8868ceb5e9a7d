#pragma once

#include <algorithm>
#include <span>

#include "numeric/undefined.h"
#include "support/buffer.h"

namespace hopper {

/// Values in insertion order, in one array. Removing the oldest is amortised O(1).
class ValueQueue {
 public:
  [[nodiscard]] std::span<const double> get_values() const {
    return {values_.data() + head_, values_.size() - head_};
  }
  [[nodiscard]] std::size_t size() const { return values_.size() - head_; }

  void push(double x) {
    if (values_.size() == values_.capacity()) compact_and_grow();
    values_.push_back(x);
  }

  /// Grows for `count` more values, so that copying millions of values can be interrupted.
  void reserve(std::size_t count, InterruptChecker& interrupt) {
    if (values_.size() + count > values_.capacity()) compact_and_grow(count, interrupt);
  }

  /// Appends `count` elements for the caller to fill.
  double* append_uninitialized(std::size_t count) {
    values_.resize(values_.size() + count);
    return values_.data() + values_.size() - count;
  }

  void drop_newest(std::size_t count) { values_.resize(values_.size() - count); }

  void remove(double x) {
    const auto oldest = values_.begin() + static_cast<std::ptrdiff_t>(head_);
    if (oldest == values_.end() || *oldest != x) {
      const auto found = std::find(oldest, values_.end(), x);
      if (found == values_.end()) fail_unbalanced_frame();
      std::rotate(oldest, found, found + 1);
    }
    ++head_;
  }

  void clear() {
    values_.clear();
    head_ = 0;
  }

 private:
  [[gnu::noinline]] void compact_and_grow() {
    InterruptChecker unchecked;
    compact_and_grow(1, unchecked);
  }

  [[gnu::noinline]] void compact_and_grow(std::size_t count, InterruptChecker& interrupt) {
    values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(head_));
    head_ = 0;
    // Grows to 4 × `size()`: untouched pages use no physical memory, and each reallocation is O(n).
    if (2 * values_.size() + count > values_.capacity()) {
      reserve_more(values_, std::max({std::size_t{32}, count, 2 * values_.size()}), interrupt);
    }
  }

  Buffer<double> values_;
  std::size_t head_ = 0;
};

}  // namespace hopper
