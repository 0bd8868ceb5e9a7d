#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "support/buffer.h"

namespace hopper {

/// Memory that is allocated in pieces, aligned to eight bytes, and freed all at once.
class Arena {
 public:
  char* allocate(std::size_t bytes) {
    bytes = (bytes + 7) / 8 * 8;
    if (bytes > remaining_) add_block(bytes);
    remaining_ -= bytes;
    next_ += bytes;
    return next_ - bytes;
  }

  /// The bytes allocated, and those skipped at the ends of blocks.
  [[nodiscard]] std::size_t get_used_size() const { return reserved_ - remaining_; }

 private:
  void add_block(std::size_t min_size) {
    const std::size_t size =
        std::max(min_size, std::clamp<std::size_t>(3 * reserved_, 1000, 32U << 20));
    next_ = blocks_.emplace_back(size).data();
    remaining_ = size;
    reserved_ += size;
  }

  std::vector<Buffer<char>> blocks_;
  char* next_ = nullptr;
  std::size_t remaining_ = 0;
  std::size_t reserved_ = 0;
};

}  // namespace hopper
