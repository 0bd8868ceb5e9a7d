// Evaluates a formula over exact sums, in the fastest number type that holds them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "numeric/exact_accumulator.h"
#include "numeric/narrow_number.h"

namespace hopper {

/// Returns `formula(sums...)`, with each sum as a `NarrowNumber` of its degree or, unless all of
/// them fit, as an `ExactNumber`. The sums have `count` terms.
///
///   evaluate_formula<1, 2>(n, [n](const auto& s1, const auto& s2) { … s2 * n - s1 * s1 … },
///                          values, squares);
///
/// A narrow sum of degree d is below 2^(42d + 14), and `count` below 2^22. That leaves the capacity
/// for `count`^(d - 1) times such a sum, and for any product of sums of lower degrees in its place.
template <std::size_t... kDegrees, class Formula>
double evaluate_formula(std::uint64_t count, Formula formula,
                        const std::same_as<ExactAccumulator> auto&... sums) {
  std::tuple<NarrowNumber<kDegrees>...> narrow_sums;
  const auto read_sums = [&](auto&... numbers) { return (sums.try_get_sum(numbers) && ...); };
  if (count >> 22 == 0 && std::apply(read_sums, narrow_sums)) {
    return std::apply(formula, narrow_sums);
  }
  return formula(sums.get_sum()...);
}

}  // namespace hopper
