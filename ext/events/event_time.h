#pragma once

#include <optional>

#include "time/raw_time.h"

namespace hopper {

/// An optional `RawTime` that is assigned field by field. A `std::optional` is copied in wide
/// moves, which stall on the narrow stores that have just built it.
struct EventTime {
  RawTime value;
  bool is_present = false;

  [[gnu::always_inline]] void assign(const std::optional<RawTime>& time) {
    is_present = time.has_value();
    if (!time) return;
    value.kind = time->kind;
    value.bits = time->bits;
  }
};

}  // namespace hopper
