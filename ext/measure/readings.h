#pragma once

#include <cstddef>
#include <cstdint>

#include "events/time_column.h"
#include "measure/measure.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Which of the values at one time are readings.
enum class EqualTimes : std::uint8_t { kKeepAll, kKeepLast };

/// The events of one key whose first input is not NULL, in time order.
struct Readings {
  TimeColumn times;
  Buffer<double> values;

  void load(const MeasureInput& input, EqualTimes equal_times, InterruptChecker& interrupt);

  [[nodiscard]] std::size_t size() const { return values.size(); }
};

}  // namespace hopper
