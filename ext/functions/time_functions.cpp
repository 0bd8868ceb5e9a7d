// epoch(time [, options…]): Unix seconds.
// local_time(time, zone [, options…]): the wall clock in that zone.

#include <array>
#include <memory>
#include <optional>

#include "arguments/number.h"
#include "arguments/options.h"
#include "arguments/times.h"
#include "functions/registry.h"
#include "sqlite/argument_cache.h"
#include "support/text.h"
#include "time/time_pattern.h"

namespace hopper {
namespace {

struct TimeOnAxis {
  const Axis& axis;
  Ticks time;
};

/// Reads times under the options `unit=`, `input_timezone=`, `ambiguous=` and `format=`.
class ScalarTimeReader {
 public:
  /// Without `input_timezone=`, plain dates are local to `date_zone`, or to UTC if that is null.
  ScalarTimeReader(const Options& options, std::shared_ptr<const Zone> date_zone)
      : ScalarTimeReader(get_settings(options), std::move(date_zone)) {
    if (const auto format = options.get_value("format")) pattern_.emplace(*format);
  }

  [[nodiscard]] std::optional<TimeOnAxis> read(Value value) const {
    const std::optional<RawTime> time = pattern_ ? read_with_pattern(value) : read_time(value);
    if (!time) return std::nullopt;
    const Axis& axis = !time->is_text()                     ? number_axis_
                       : time->kind == RawTime::Kind::kDate ? date_axis_
                                                            : clock_axis_;
    return TimeOnAxis{axis, axis.read(*time)};
  }

 private:
  ScalarTimeReader(const TimeSettings& settings, std::shared_ptr<const Zone> date_zone)
      : number_axis_(settings, false),
        clock_axis_(settings, true),
        date_axis_(get_date_settings(settings, std::move(date_zone)), true) {
    number_axis_.restrict_to_calendar();
    number_axis_.reject_small_look_alikes();
  }

  static TimeSettings get_settings(const Options& options) {
    TimeSettings settings = options.get_time_settings();
    settings.uses_calendar = true;
    // Indexes and generated columns depend on these functions, so they do not fail by default.
    if (!settings.ambiguous) settings.ambiguous = AmbiguousTime::kEarliest;
    return settings;
  }

  static TimeSettings get_date_settings(TimeSettings settings, std::shared_ptr<const Zone> zone) {
    settings.zone = settings.input_zone ? settings.input_zone : std::move(zone);
    return settings;
  }

  /// The digits of a whole number, whatever its type.
  static std::string format_digits(Value number) {
    const auto integer = number.is_real() ? to_exact_integer(number.as_real()) : std::nullopt;
    return describe(integer ? Value::integer(*integer) : number);
  }

  [[nodiscard]] std::optional<RawTime> read_with_pattern(Value value) const {
    if (!value.is_number() && !value.is_text()) return read_time(value);
    const std::string digits = value.is_number() ? format_digits(value) : std::string();
    const std::string_view text = value.is_number() ? digits : trim(value.bytes());
    const TimeResult time = pattern_->parse(text);
    if (time) return *time;
    if (is_null_marker(text)) return std::nullopt;
    // A column of numbers with gaps is often exported as '20240331.0'.
    const Value number = text.ends_with(".0") ? parse_number(text).value_or(Value()) : Value();
    if (value.is_text() && number.is_real()) return read_with_pattern(number);
    pattern_->fail_mismatch(text, time.error());
  }

  Axis number_axis_;
  Axis clock_axis_;
  Axis date_axis_;
  std::optional<TimePattern> pattern_;
};

class Epoch {
 public:
  Value operator()(Arguments arguments, sqlite3_context* /*context*/) {
    if (arguments.size() < 1) fail("the time is missing; call epoch(time)");
    const auto& entry = cache_.get(arguments.subspan(1), [](std::span<const Value> options) {
      return ScalarTimeReader(Options(options, "format"), nullptr);
    });
    const std::optional<TimeOnAxis> result = entry->parsed.read(arguments[0]);
    return result ? result->axis.write_epoch(result->time) : Value();
  }

 private:
  ArgumentCache<ScalarTimeReader> cache_;
};

class LocalTime {
 public:
  Value operator()(Arguments arguments, sqlite3_context* /*context*/) {
    if (arguments.size() < 2) fail("an argument is missing; call local_time(time, zone)");
    const Settings& settings = cache_.get(arguments.subspan(1), read_settings)->parsed;
    const std::optional<TimeOnAxis> result = settings.reader.read(arguments[0]);
    if (!result) return {};
    if (!settings.zone) {
      fail("the zone of time {} is missing; give an IANA name such as 'Europe/Berlin'",
           describe(arguments[0]));
    }
    return result->axis.write_local(result->time, *settings.zone, formatter_);
  }

 private:
  struct Settings {
    std::shared_ptr<const Zone> zone;  ///< Null for NULL and for a NULL marker.
    ScalarTimeReader reader;
  };

  static Settings read_settings(std::span<const Value> values) {
    const std::string name =
        values[0].is_text() ? std::string(trim(values[0].bytes())) : describe(values[0]);
    const auto zone = is_null_marker(name) ? nullptr : std::make_shared<const Zone>(name);
    return {zone, ScalarTimeReader(Options(values.subspan(1), "format"), zone)};
  }

  ArgumentCache<Settings> cache_;
  TimeFormatter formatter_;
};

constexpr std::array kTimeFunctions{scalar<Epoch>("epoch", kAnyArity),
                                    scalar<LocalTime>("local_time", kAnyArity)};

}  // namespace

std::span<const Function> get_time_functions() { return kTimeFunctions; }

}  // namespace hopper
