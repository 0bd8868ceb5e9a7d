#pragma once

#include <absl/time/time.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "time/ticks.h"

namespace hopper {

/// An IANA time zone from the system's database, or a fixed offset. An *instant* is Unix seconds; a
/// *local time* is what the zone's wall clock shows, in seconds since its 1970-01-01 00:00.
///
///   Zone("Europe/Berlin").get_offset(1719792000);  // 7200
///
/// All methods may be called from several threads at once.
class Zone {
 public:
  /// The instants at which the wall clock shows a local time. They differ for a repeated local
  /// time, and are both the transition for a skipped one.
  struct Occurrences {
    Ticks earliest;
    Ticks latest;
    bool is_skipped;
  };

  /// An error unless `name`, in any letter case, is in the database or is `[UTC|GMT]±H[H][[:]MM]`.
  explicit Zone(std::string_view name);

  [[nodiscard]] const std::string& get_name() const { return name_; }

  /// The seconds that the clock is ahead of UTC at this instant.
  [[nodiscard]] int get_offset(std::int64_t instant) const {
    const int offset = get_constant_offset(instant);
    return offset != kNearTransition ? offset : look_up_offset(instant);
  }

  [[nodiscard]] std::string get_abbreviation(std::int64_t instant) const;

  /// The last instant before `instant` at which the offset or the abbreviation changes.
  [[nodiscard]] std::optional<std::int64_t> find_previous_transition(std::int64_t instant) const;

  // The following take and return ticks.

  [[nodiscard]] Occurrences find_occurrences(Ticks local_time,
                                             std::int64_t ticks_per_second) const {
    const auto second = static_cast<std::int64_t>(floor_div(local_time, ticks_per_second));
    const int offset = get_constant_offset(second);
    if (offset == kNearTransition) return look_up_occurrences(local_time, second, ticks_per_second);
    const Ticks instant = local_time - Ticks{offset} * ticks_per_second;
    return {.earliest = instant, .latest = instant, .is_skipped = false};
  }

  /// A skipped local time means the transition, and a repeated one its first occurrence.
  [[nodiscard]] Ticks convert_local_to_utc(Ticks local_time, std::int64_t ticks_per_second) const {
    return find_occurrences(local_time, ticks_per_second).earliest;
  }

  [[nodiscard]] Ticks convert_utc_to_local(Ticks instant, std::int64_t ticks_per_second) const {
    const auto second = static_cast<std::int64_t>(floor_div(instant, ticks_per_second));
    return instant + Ticks{get_offset(second)} * ticks_per_second;
  }

  /// The latest local time that the clock has shown by this instant. It is constant while an hour
  /// repeats, so convert_local_to_utc(l) <= t exactly when l <= get_max_local_time(t).
  [[nodiscard]] Ticks get_max_local_time(Ticks instant, std::int64_t ticks_per_second) const;

 private:
  static constexpr int kNearTransition = INT32_MIN;

  /// The offset, if it holds from a day before this second to a day after. That spans every offset,
  /// so the second may be an instant or a local time.
  [[nodiscard]] int get_constant_offset(std::int64_t second) const {
    const auto day = static_cast<std::int32_t>(floor_div(second, kSecondsPerDay));
    // Flipping the sign bit makes a zero-initialised entry match no day of the calendar.
    const std::uint32_t tag = static_cast<std::uint32_t>(day) ^ 0x80000000U;
    std::atomic<std::uint64_t>& slot = day_cache_[tag % day_cache_.size()];
    std::uint64_t entry = slot.load(std::memory_order_relaxed);
    if (static_cast<std::uint32_t>(entry) != tag) [[unlikely]] {
      entry = std::uint64_t{static_cast<std::uint32_t>(look_up_constant_offset(day))} << 32 | tag;
      slot.store(entry, std::memory_order_relaxed);
    }
    return static_cast<std::int32_t>(entry >> 32);
  }

  [[nodiscard]] int look_up_constant_offset(std::int32_t day) const;
  [[nodiscard]] int look_up_offset(std::int64_t instant) const;
  [[nodiscard]] Occurrences look_up_occurrences(Ticks local_time, std::int64_t second,
                                                std::int64_t ticks_per_second) const;

  std::string name_;
  absl::TimeZone zone_;
  /// A direct-mapped cache. Each entry holds its day and offset in one word, so relaxed ordering
  /// suffices.
  mutable std::array<std::atomic<std::uint64_t>, 512> day_cache_{};
};

}  // namespace hopper
