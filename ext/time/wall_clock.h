#pragma once

#include <cstdint>

#include "time/ticks.h"
#include "time/zone.h"

namespace hopper {

/// The scale on which a grid counts its bounds: a monotonic mapping between instants and local
/// times, both in ticks. The default is the identity. It does not own its zone.
class WallClock {
 public:
  WallClock() = default;

  /// The clock of `zone`.
  WallClock(const Zone& zone, std::int64_t ticks_per_second)
      : zone_(&zone), ticks_per_second_(ticks_per_second), identity_start_(kNever) {}

  /// Elapsed time, shifted by the zone's change from `base_offset` modulo `period`, which is at
  /// most an hour. Multiples of `period` thus stay aligned to the offset in force, and an hour that
  /// repeats is still counted twice.
  WallClock(const Zone& zone, std::int64_t ticks_per_second, Ticks period, int base_offset);

  /// Both conversions return every time from this one on unchanged.
  [[nodiscard]] Ticks get_identity_start() const { return identity_start_; }

  /// The first instant at which the clock shows `local_time` or later.
  [[nodiscard]] Ticks convert_local_to_utc(Ticks local_time) const {
    if (local_time >= identity_start_) return local_time;
    return period_ == 0 ? zone_->convert_local_to_utc(local_time, ticks_per_second_)
                        : convert_shifted_to_utc(local_time);
  }

  /// The latest local time that the clock has shown by `instant`.
  [[nodiscard]] Ticks get_max_local_time(Ticks instant) const {
    if (instant >= identity_start_) return instant;
    return period_ == 0 ? zone_->get_max_local_time(instant, ticks_per_second_)
                        : get_max_shifted_time(instant);
  }

  static constexpr Ticks kNever = kFarFuture << 8;

 private:
  /// In [-period / 2, period / 2).
  [[nodiscard]] Ticks get_shift(Ticks instant) const;
  /// The instant in (low, high] at which the shift changes.
  [[nodiscard]] Ticks find_shift_change(Ticks low, Ticks high) const;
  [[nodiscard]] Ticks convert_shifted_to_utc(Ticks local_time) const;
  [[nodiscard]] Ticks get_max_shifted_time(Ticks instant) const;

  const Zone* zone_ = nullptr;
  std::int64_t ticks_per_second_ = kMillion;
  int base_offset_ = 0;
  Ticks period_ = 0;
  Ticks identity_start_ = -kNever;
};

}  // namespace hopper
