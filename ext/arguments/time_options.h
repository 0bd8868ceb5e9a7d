// Options whose value is a time.
#pragma once

#include <optional>
#include <string_view>

#include "arguments/options.h"
#include "time/raw_time.h"

namespace hopper {

/// The time in option `name`, or nothing if the option is absent. `now` is an error.
std::optional<RawTime> read_time_option(const Options& options, std::string_view name);

/// The same for `from=` or `to=`, which also take `now`, `now-6h` and `now+1d`. Days and months
/// follow the calendar of `timezone=`. Pass the result to `Axis::read_bound`, and set
/// `TimeSettings::uses_calendar` if it is text.
std::optional<RawTime> read_bound_option(const Options& options, std::string_view name,
                                         RawTime now);

/// Whether `from=` or `to=` depends on the current time.
bool mentions_now(const Options& options);

}  // namespace hopper
