#pragma once

#include <cstddef>
#include <vector>

#include "support/value.h"
#include "time/axis.h"
#include "window/window.h"

namespace hopper {

/// A key column must equal one of the values.
struct KeyCondition {
  std::size_t key_column = 0;
  std::vector<OwnedValue> values;
};

/// The events that a query needs. A source may return more keys and times, but no partial key.
struct EventRequest {
  const Axis* axis = nullptr;              ///< Null if all times are requested, of either type.
  std::vector<std::size_t> input_indexes;  ///< Ascending.
  Window times = kAllTimes;
  std::vector<KeyCondition> key_conditions;
  bool needs_indexed_copies = false;  ///< No cell may be a `kUnindexedCode`.
  bool needs_source_order = false;    ///< Among events of one time.
  bool needs_empty_keys = false;      ///< Also the keys that have no event within `times`.
  bool needs_time_extent = false;  ///< Of all events, whatever `times` and the conditions select.
};

}  // namespace hopper
