#pragma once

#include <span>
#include <string>
#include <vector>

namespace hopper {

constexpr double kLegendRowHeight = 18;
/// From the left edge of an entry to its label.
constexpr double kLegendSwatchWidth = 19;

struct LegendEntry {
  double x;
  int row;
  std::string label;
};

/// Arranges the sanitized `names` in one row of `width` pixels, or else in a grid. Names are
/// truncated where that saves rows beyond `max_row_count`, but not below a legible width.
std::vector<LegendEntry> lay_out_legend(std::span<const std::string> names, double width,
                                        int max_row_count);

}  // namespace hopper
