#include "time/axis.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/error.h"
#include "time/calendar.h"
#include "time/local_times.h"
#include "time/look_alikes.h"

namespace hopper {
namespace {

std::int64_t get_unit_ticks_per_second(std::optional<TimeUnit> unit) {
  if (unit == TimeUnit::kMilliseconds) return kMillion * 1000;
  if (unit == TimeUnit::kMicroseconds) return kMillion * kMillion;
  if (unit == TimeUnit::kNanoseconds) return kMillion * kMillion * 1000;
  return kMillion;
}

/// The microseconds from day 0 to 1970-01-01, which is Julian day 2440587.5 and Excel day 25569.
std::int64_t get_unix_epoch(std::optional<TimeUnit> day_unit) {
  return day_unit == TimeUnit::kJulianDays ? 4'881'175 * (kMicrosecondsPerDay / 2)
                                           : 25'569 * kMicrosecondsPerDay;
}

}  // namespace

Axis::Axis(TimeSettings settings, bool is_text)
    : settings_(std::move(settings)), is_text_(is_text) {
  if (is_text) {
    const bool has_zone = settings_.zone || settings_.input_zone;
    first_plain_kind_ =
        std::to_underlying(has_zone ? RawTime::Kind::kInstant : RawTime::Kind::kDate);
    plain_kind_count_ = has_zone ? 1 : 3;
    plain_scale_ = 1;
    min_writable_ = read_text({RawTime::Kind::kDate, kFirstSecond * kMillion}, get_zone());
    max_writable_ = read_text({RawTime::Kind::kDate, kEndSecond * kMillion}, get_zone()) - 1;
  } else {
    ticks_per_second_ = get_unit_ticks_per_second(settings_.unit);
  }
  if (counts_days()) plain_kind_count_ = 0;
  if (assumes_seconds()) {
    min_plain_bits_ = kMinPlainSeconds;
    max_plain_bits_ = kMaxPlainSeconds;
  }
  if (is_text || counts_days() || settings_.zone) restrict_to_calendar();
}

void Axis::restrict_to_calendar() {
  is_calendar_only_ = true;
  const auto convert_to_bits = [this](std::int64_t second) {
    const Ticks bits = Ticks{second} * ticks_per_second_ / plain_scale_;
    return static_cast<std::int64_t>(std::clamp<Ticks>(bits, INT64_MIN, INT64_MAX));
  };
  min_plain_bits_ = std::max(min_plain_bits_, convert_to_bits(kFirstSecond));
  max_plain_bits_ = std::min(max_plain_bits_, convert_to_bits(kEndSecond) - 1);
}

void Axis::restrict_to_resolution(Ticks step) {
  if (is_text_ || counts_days() || step % kMillion == 0) return;
  max_writable_ = std::min(max_writable_, std::min<Ticks>(step, kMillion) << 52);
  min_writable_ = -max_writable_;
}

Ticks Axis::convert(RawTime time) const {
  if (!time.is_text()) {
    if (assumes_seconds()) require_plausible_seconds(time, rejects_small_look_alikes_);
    return read_number(time);
  }
  if (time.kind == RawTime::Kind::kClock) return read_clock_time(time);
  return read_text(time, time.has_abbreviation() ? settings_.input_zone.get() : get_zone());
}

Ticks Axis::read_clock_time(RawTime time) const {
  if (!settings_.input_zone) {
    if (!settings_.zone) return read_text(time, nullptr);
    fail(
        "time {} has no offset, so its instant under timezone= is unknown; add input_timezone=UTC "
        "or input_timezone={}",
        describe(time), settings_.zone->get_name());
  }
  const Zone& zone = *settings_.input_zone;
  const Ticks scale = ticks_per_second_ / kMillion;
  const auto [earliest, latest, is_skipped] = zone.find_occurrences(time.bits, kMillion);
  if (earliest == latest && !is_skipped) return earliest * scale;
  if (settings_.ambiguous == AmbiguousTime::kLatest) return latest * scale;
  if (settings_.ambiguous != AmbiguousTime::kEarliest) {
    if (is_skipped) fail_skipped_time(time, zone, earliest);
    if (!equivalence_ || !equivalence_(earliest * scale, latest * scale)) {
      fail_repeated_time(time, zone);
    }
  }
  return earliest * scale;
}

std::optional<Ticks> Axis::read_later_occurrence(RawTime time) const {
  if (time.kind != RawTime::Kind::kClock || !settings_.input_zone) return std::nullopt;
  const Zone::Occurrences occurrences = settings_.input_zone->find_occurrences(time.bits, kMillion);
  if (occurrences.earliest == occurrences.latest) return std::nullopt;
  return occurrences.latest * (ticks_per_second_ / kMillion);
}

Ticks Axis::read_bound(RawTime time) const {
  if (time.is_text()) {
    const bool has_input_abbreviation = time.has_abbreviation() && settings_.input_zone;
    const bool is_report_time =
        time.kind == RawTime::Kind::kDate || (settings_.zone && !has_input_abbreviation);
    return read_text(time, is_report_time ? get_zone() : settings_.input_zone.get());
  }
  if (!is_text_) return convert(time);
  TimeSettings settings = settings_;
  settings.uses_calendar = true;
  Axis numbers(settings, false);
  numbers.restrict_to_calendar();
  numbers.rejects_small_look_alikes_ = rejects_small_look_alikes_;
  return floor_div(numbers.convert(time), numbers.ticks_per_second_ / kMillion);
}

Ticks Axis::read_result(RawTime time) const {
  return time.is_text() ? read_text(time, get_zone()) : read_number(time);
}

Ticks Axis::read_text(RawTime time, const Zone* zone) const {
  Ticks microseconds = time.bits;
  if (time.has_abbreviation()) {
    microseconds = resolve_abbreviation(time, zone);
  } else if (zone != nullptr && time.kind != RawTime::Kind::kInstant) {
    microseconds = zone->convert_local_to_utc(time.bits, kMillion);
  }
  return microseconds * (ticks_per_second_ / kMillion);
}

Ticks Axis::read_number(RawTime time) const {
  const Value number = time.get_number();
  std::optional<Ticks> ticks;
  if (counts_days()) {
    const double milliseconds = std::round(number.nearest_real() * (kSecondsPerDay * 1000));
    if (const auto whole = to_exact_integer(milliseconds)) {
      ticks = Ticks{*whole} * 1000 - get_unix_epoch(settings_.unit);
    }
  } else {
    ticks =
        number.is_real() ? convert_to_millionths(number.as_real()) : Ticks{time.bits} * kMillion;
  }
  if (!ticks) fail("time {} is out of range; times must fit 64 bits", describe(number));
  if (is_calendar_only_ && (*ticks < Ticks{kFirstSecond} * ticks_per_second_ ||
                            *ticks >= Ticks{kEndSecond} * ticks_per_second_)) {
    fail("time {} is outside the years 0000 to 9999; check unit=", describe(number));
  }
  return *ticks;
}

bool Axis::is_valid_time(Ticks time) const {
  // An offset moves a time by less than a day.
  return can_write(time) &&
         (!is_calendar_only_ || (time > Ticks{kFirstSecond - kSecondsPerDay} * ticks_per_second_ &&
                                 time < Ticks{kEndSecond + kSecondsPerDay} * ticks_per_second_));
}

Ticks Axis::get_length(const Duration& duration) const {
  if (duration.is_months()) {
    fail("{} is in months, which differ in length; use days, such as '30 days'", duration.label);
  }
  Ticks ticks = duration.amount * (counts_days() ? kSecondsPerDay : 1);
  if (duration.has_unit()) {
    const std::int64_t tick_length = Duration::kPerSecond / ticks_per_second_;
    ticks = (duration.amount + tick_length / 2) / tick_length;
    // Rounding is for repeating decimals such as '0.3333333s'; it must not turn 500ns into 1us.
    if (ticks < 1000 && duration.amount % tick_length != 0) {
      fail("{} is finer than the resolution of these times; use a multiple of {}", duration.label,
           ticks_per_second_ == kMillion ? "'1us', or numbers with unit=ns" : "'1ns'");
    }
  }
  if (is_calendar_only_ && ticks > Ticks{kEndSecond - kFirstSecond} * ticks_per_second_) {
    fail("{} is too long; the limit is 10,000 years", duration.label);
  }
  return ticks;
}

Value Axis::write(Ticks time, TimeFormatter& formatter, bool as_date) const {
  require_writable(time);
  if (!is_text_) {
    return counts_days()
               ? divide_to_number(time + get_unix_epoch(settings_.unit), kMicrosecondsPerDay)
               : divide_to_number(time, kMillion);
  }
  const Zone* zone = get_zone();
  const int offset =
      zone != nullptr ? zone->get_offset(static_cast<std::int64_t>(floor_div(time, kMillion))) : 0;
  const std::int64_t local_time = get_local_microseconds(time, offset);
  if (as_date) return Value::text(formatter.format_date(local_time));
  return Value::text(zone != nullptr ? formatter.format_with_offset(local_time, offset)
                                     : formatter.format_date_time(local_time));
}

Value Axis::write_local(Ticks time, const Zone& zone, TimeFormatter& formatter) const {
  const int offset = zone.get_offset(static_cast<std::int64_t>(floor_div(time, ticks_per_second_)));
  return Value::text(formatter.format_date_time(
      get_local_microseconds(floor_div(time, ticks_per_second_ / kMillion), offset)));
}

std::int64_t Axis::get_local_microseconds(Ticks time, int offset) const {
  const Ticks local_time = time + Ticks{offset} * kMillion;
  if (local_time < Ticks{kFirstSecond} * kMillion || local_time >= Ticks{kEndSecond} * kMillion) {
    fail_unwritable(local_time);
  }
  return static_cast<std::int64_t>(local_time);
}

void Axis::fail_unwritable(Ticks time) const {
  if (is_text_ || can_write(time)) {
    fail("a time in the result lies {}; filter out such times, or use a shorter window",
         time < 0 ? "before the year 0000" : "after the year 9999");
  }
  fail(
      "the window bound {} cannot be represented; filter out such times, or use a smaller, whole "
      "size and hop",
      format_real(static_cast<double>(time) / kMillion));
}

}  // namespace hopper
