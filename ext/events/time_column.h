#pragma once

#include <algorithm>
#include <cstdint>

#include "events/frame.h"
#include "support/buffer.h"
#include "time/ticks.h"

namespace hopper {

/// The times of one key's events. Time i is `wholes[i] * scale + fractions[i]`, where `fractions`
/// is empty if all are zero, as in most data.
struct TimeColumn {
  std::int64_t scale = 1;  ///< 1 or `kMillion`.
  Buffer<std::int64_t> wholes;
  Buffer<std::int32_t> fractions;

  [[nodiscard]] std::size_t size() const { return wholes.size(); }

  Ticks operator[](std::size_t index) const {
    return Ticks{wholes[index]} * scale + (fractions.empty() ? 0 : fractions[index]);
  }

  /// The index of the first time that is not before `bound`. The times ascend. The cost is
  /// logarithmic in the distance from `hint`, which is at most `size()`.
  [[nodiscard]] std::size_t find_lower_bound(Ticks bound, std::size_t hint) const;
};

}  // namespace hopper
