#include "events/time_column.h"

namespace hopper {
namespace {

/// Exponential search for the first index in [0, size] for which `is_before` is false.
template <class IsBefore>
std::size_t search_from(std::size_t hint, std::size_t size, IsBefore is_before) {
  std::size_t low = 0;
  std::size_t count = hint;
  if (hint == 0 || is_before(hint - 1)) {
    low = hint;
    if (low == size || !is_before(low)) return low;
    for (count = 16; low + count <= size && is_before(low + count - 1); count *= 2) low += count;
    count = std::min(count, size - low);
  }
  if (count == 0) return low;
  // Branchless: the comparisons of a binary search are unpredictable.
  for (; count > 1; count -= count / 2) low += is_before(low + count / 2 - 1) ? count / 2 : 0;
  return low + (is_before(low) ? 1 : 0);
}

}  // namespace

std::size_t TimeColumn::find_lower_bound(Ticks bound, std::size_t hint) const {
  if (!fractions.empty()) {
    return search_from(hint, size(), [&](std::size_t i) { return (*this)[i] < bound; });
  }
  // A constant divisor compiles to a multiplication.
  const Ticks whole = scale == 1 ? bound : ceil_div(bound, kMillion);
  if (!fits_int64(whole)) return whole < 0 ? 0 : size();
  const auto limit = static_cast<std::int64_t>(whole);
  return search_from(hint, size(),
                     [data = wholes.data(), limit](std::size_t i) { return data[i] < limit; });
}

}  // namespace hopper
