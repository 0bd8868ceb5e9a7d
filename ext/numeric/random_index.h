#pragma once

#include <cstddef>
#include <cstdint>

#include "support/int128.h"

namespace hopper {

/// Pseudorandom indexes for sampling pivots, because a fixed stride would resonate with periodic
/// data. No result depends on them.
class RandomIndexGenerator {
 public:
  std::size_t generate_below(std::size_t limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::size_t>(UInt128{state_} * limit >> 64);
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace hopper
