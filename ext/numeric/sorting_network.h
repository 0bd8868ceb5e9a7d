#pragma once

#include <cstddef>

namespace hopper {

constexpr std::size_t kMaxNetworkSize = 32;
constexpr std::size_t kNetworkPadding = 8;

/// Sorts 1 to `kMaxNetworkSize` values, none NaN, with no branch on them. Up to `kNetworkPadding`
/// values after those are sorted with them, so these must exist and be no smaller.
void sort_with_network(double* values, std::size_t count);

}  // namespace hopper
