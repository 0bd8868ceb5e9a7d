// The position at which a measure is taken for a row of a rolling view: its own, or the
// one that OFFSET has moved it to.
#pragma once

#include <cstddef>

#include "measure/measure.h"

namespace hopper {

inline Ticks get_row_time(const FrameBatch& batch, std::size_t row, const TimeColumn& times) {
  return batch.offset_rows.empty() ? times[batch.first_event + row] : batch.offset_rows[row].time;
}

/// The count of events up to and including the row.
inline std::size_t get_row_event_end(const FrameBatch& batch, std::size_t row) {
  return batch.offset_rows.empty() ? batch.first_event + row + 1 : batch.offset_rows[row].event_end;
}

}  // namespace hopper
