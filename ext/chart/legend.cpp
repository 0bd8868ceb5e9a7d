#include "chart/legend.h"

#include <algorithm>

#include "chart/label_text.h"

namespace hopper {
namespace {

constexpr double kEntryGap = 8;
constexpr double kMinColumnWidth = 80;

int divide_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

}  // namespace

std::vector<LegendEntry> lay_out_legend(std::span<const std::string> names, double width,
                                        int max_row_count) {
  width += kEntryGap;  // The last entry of a row needs no gap.
  std::vector<LegendEntry> entries;
  double row_width = 0;
  double max_entry_width = 0;
  for (const std::string& name : names) {
    entries.push_back({.x = row_width, .row = 0, .label = name});
    const double entry_width = kLegendSwatchWidth + estimate_text_width(name) + kEntryGap;
    row_width += entry_width;
    max_entry_width = std::max(max_entry_width, entry_width);
  }
  if (row_width <= width) return entries;

  const auto entry_count = static_cast<int>(entries.size());
  const int min_column_count =
      std::min(divide_up(entry_count, max_row_count), static_cast<int>(width / kMinColumnWidth));
  const int row_count = divide_up(
      entry_count, std::max({1, min_column_count, static_cast<int>(width / max_entry_width)}));
  const int column_count = divide_up(entry_count, row_count);
  const double column_width = std::min(width / column_count, max_entry_width + kEntryGap);
  for (int index = 0; LegendEntry& entry : entries) {
    entry.x = index % column_count * column_width;
    entry.row = index++ / column_count;
    entry.label = truncate_text(entry.label, column_width - kLegendSwatchWidth - kEntryGap);
  }
  return entries;
}

}  // namespace hopper
