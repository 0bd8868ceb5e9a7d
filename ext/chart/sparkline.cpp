#include "chart/sparkline.h"

#include <array>
#include <cmath>
#include <string_view>

namespace hopper {

std::string render_sparkline(std::span<const double> values, const AxisLimits& limits) {
  constexpr std::array<std::string_view, 8> kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  Range range;
  for (const double value : values) range.include_value(value);
  range = range.apply_limits(limits);
  // The span of the range may overflow; that of its halves cannot.
  const double scale = std::isfinite(range.max - range.min) ? 1 : 0.5;
  const Range scaled_range{range.min * scale, range.max * scale};
  std::string line;
  for (const double value : values) {
    if (std::isnan(value)) {
      line += ' ';
    } else if (value > range.max || value == limits.max) {
      line += kBars.back();
    } else if (value <= range.min) {
      line += kBars.front();
    } else {
      const double fraction = scaled_range.get_fraction(value * scale);
      line += kBars[static_cast<std::size_t>(std::lround(fraction * (kBars.size() - 1)))];
    }
  }
  return line;
}

}  // namespace hopper
