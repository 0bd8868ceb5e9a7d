#include "measure/readings.h"

#include <cmath>
#include <span>

namespace hopper {

void Readings::load(const MeasureInput& input, EqualTimes equal_times,
                    InterruptChecker& interrupt) {
  const std::span<const double> cells = input.columns[0];
  const TimeColumn& source = *input.times;
  const bool has_fractions = !source.fractions.empty();
  times.scale = source.scale;
  resize_for_overwrite(times.wholes, cells.size());
  resize_for_overwrite(times.fractions, has_fractions ? cells.size() : 0);
  resize_for_overwrite(values, cells.size());

  std::size_t count = 0;
  interrupt.for_each(0, cells.size(), [&](std::size_t event) {
    if (std::isnan(cells[event])) return;
    if (equal_times == EqualTimes::kKeepLast && count > 0) {
      const bool is_same_time =
          times.wholes[count - 1] == source.wholes[event] &&
          (!has_fractions || times.fractions[count - 1] == source.fractions[event]);
      count -= is_same_time ? 1 : 0;
    }
    times.wholes[count] = source.wholes[event];
    if (has_fractions) times.fractions[count] = source.fractions[event];
    values[count++] = cells[event];
  });
  times.wholes.resize(count);
  times.fractions.resize(has_fractions ? count : 0);
  values.resize(count);
}

}  // namespace hopper
