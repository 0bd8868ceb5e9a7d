#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "support/value.h"
#include "time/duration.h"
#include "time/raw_time.h"
#include "time/ticks.h"
#include "time/time_formatter.h"
#include "time/zone.h"

namespace hopper {

enum class TimeUnit : std::uint8_t {
  kSeconds,
  kMilliseconds,
  kMicroseconds,
  kNanoseconds,
  kJulianDays,
  kExcelDays
};

/// How to read a clock time that `input_timezone=` repeats or skips.
enum class AmbiguousTime : std::uint8_t { kError, kEarliest, kLatest };

/// The options of a query that concern its times.
struct TimeSettings {
  std::optional<TimeUnit> unit;
  std::shared_ptr<const Zone> input_zone;
  std::shared_ptr<const Zone> zone;
  std::optional<AmbiguousTime> ambiguous;  ///< An `Axis` defaults to `kError`.
  /// The query names a duration unit, a date or a zone, so numbers are Unix times.
  bool uses_calendar = false;
};

/// Converts a query's times and durations to ticks, and ticks to results of the input's type: text
/// or numbers.
///
///   Axis axis({.unit = TimeUnit::kMilliseconds}, /*is_text=*/false);
///   axis.get_length(one_second);  // 1000 million ticks
///
/// The const methods may be called from several threads at once.
class Axis {
 public:
  /// Whether two instants give the same result.
  using Equivalence = std::function<bool(Ticks, Ticks)>;

  Axis(TimeSettings settings, bool is_text);

  [[nodiscard]] bool is_text() const { return is_text_; }
  [[nodiscard]] bool is_unix_time() const {
    return is_text_ || settings_.uses_calendar || settings_.unit;
  }
  /// Whether numbers count as Unix seconds although no `unit=` says so.
  [[nodiscard]] bool assumes_seconds() const {
    return !is_text_ && settings_.uses_calendar && !settings_.unit;
  }
  [[nodiscard]] bool counts_days() const {
    return !is_text_ && settings_.unit >= TimeUnit::kJulianDays;
  }
  /// The zone of `timezone=`, or null.
  [[nodiscard]] const Zone* get_zone() const { return settings_.zone.get(); }
  [[nodiscard]] std::int64_t get_ticks_per_second() const { return ticks_per_second_; }

  /// An event's time, which is text if the axis is. Applies every rule that concerns a single time:
  /// a plain date is a date in `get_zone()` or UTC, a repeated or skipped clock time follows
  /// `ambiguous=`, and a number that looks like another kind of time is an error. For the rules
  /// about a whole series, see `LookAlikeCheck`.
  [[nodiscard]] Ticks read(RawTime time) const {
    return is_plain(time) ? Ticks{time.bits} * plain_scale_ : convert(time);
  }

  /// The second instant of a clock time that `input_timezone=` repeats; otherwise nothing.
  [[nodiscard]] std::optional<Ticks> read_later_occurrence(RawTime time) const;

  /// Whether `read(time)` is `time.bits * get_plain_scale()`, as it is for most times.
  [[nodiscard]] bool is_plain(RawTime time) const {
    return static_cast<std::uint8_t>(std::to_underlying(time.kind) - first_plain_kind_) <
               plain_kind_count_ &&
           time.bits >= min_plain_bits_ && time.bits <= max_plain_bits_;
  }
  [[nodiscard]] std::int64_t get_plain_scale() const { return plain_scale_; }

  /// A time of any kind from an option or the machine's clock. Text without an offset is local to
  /// `timezone=`; without that option, a clock time is local to `input_timezone=`.
  [[nodiscard]] Ticks read_bound(RawTime time) const;

  /// The inverse of `write`: text without an offset is local to `timezone=`, or UTC.
  [[nodiscard]] Ticks read_result(RawTime time) const;

  /// A duration that is not in months. The result is zero only if the duration is.
  [[nodiscard]] Ticks get_length(const Duration& duration) const;

  /// Restricts times to the years 0000 to 9999, outside which months and zones are not defined.
  void restrict_to_calendar();

  /// Restricts results to the REALs that can distinguish times `step` apart.
  void restrict_to_resolution(Ticks step);

  /// Makes `write_bound` omit the clock time, for bounds that are all midnights.
  void enable_plain_dates() { writes_plain_dates_ = true; }

  /// Makes years, `YYYYMM` and spreadsheet days errors too, where numbers are assumed to be
  /// seconds.
  void reject_small_look_alikes() { rejects_small_look_alikes_ = true; }

  /// Accepts a repeated clock time whose two instants are equivalent.
  void set_equivalence(Equivalence equivalence) { equivalence_ = std::move(equivalence); }

  /// Whether `read` can return these ticks.
  [[nodiscard]] bool is_valid_time(Ticks time) const;

  [[nodiscard]] bool can_write(Ticks time) const {
    return time >= min_writable_ && time <= max_writable_;
  }

  /// An error unless the time can be a result.
  void require_writable(Ticks time) const {
    if (!can_write(time)) fail_unwritable(time);
  }

  /// Text results are views into `formatter`.
  [[nodiscard]] Value write(Ticks time, TimeFormatter& formatter) const {
    return write(time, formatter, false);
  }
  [[nodiscard]] Value write_bound(Ticks time, TimeFormatter& formatter) const {
    return write(time, formatter, writes_plain_dates_);
  }
  /// As `write`, but text has no clock time.
  [[nodiscard]] Value write_date(Ticks time, TimeFormatter& formatter) const {
    return write(time, formatter, true);
  }

  /// Unix seconds, or the number itself where times have no unit.
  [[nodiscard]] Value write_epoch(Ticks time) const {
    return divide_to_number(time, ticks_per_second_);
  }

  /// The wall clock of `zone`, without an offset.
  [[nodiscard]] Value write_local(Ticks time, const Zone& zone, TimeFormatter& formatter) const;

 private:
  [[nodiscard]] Value write(Ticks time, TimeFormatter& formatter, bool as_date) const;
  [[nodiscard]] Ticks convert(RawTime time) const;
  [[nodiscard]] Ticks read_number(RawTime time) const;
  [[nodiscard]] Ticks read_clock_time(RawTime time) const;
  [[nodiscard]] Ticks read_text(RawTime time, const Zone* zone) const;
  [[nodiscard]] std::int64_t get_local_microseconds(Ticks time, int offset) const;
  [[noreturn]] void fail_unwritable(Ticks time) const;

  TimeSettings settings_;
  Equivalence equivalence_;
  bool is_text_;
  bool writes_plain_dates_ = false;
  bool is_calendar_only_ = false;
  bool rejects_small_look_alikes_ = false;
  std::int64_t ticks_per_second_ = kMillion;
  Ticks min_writable_ = Ticks{INT64_MIN} * kMillion;
  Ticks max_writable_ = Ticks{INT64_MAX} * kMillion;

  std::uint8_t first_plain_kind_ = std::to_underlying(RawTime::Kind::kInteger);
  std::uint8_t plain_kind_count_ = 1;
  std::int64_t min_plain_bits_ = INT64_MIN;
  std::int64_t max_plain_bits_ = INT64_MAX;
  std::int64_t plain_scale_ = kMillion;
};

}  // namespace hopper
