// Clock times that need more than a zone's offset: abbreviations, and the errors for repeated and
// skipped times.
#pragma once

#include "time/raw_time.h"
#include "time/zone.h"

namespace hopper {

/// The Unix microseconds of a time with an abbreviation. An error unless `zone`, which may be null,
/// uses that abbreviation at that time.
Ticks resolve_abbreviation(RawTime time, const Zone* zone);

[[noreturn]] void fail_repeated_time(RawTime time, const Zone& zone);

/// `transition` is in Unix microseconds.
[[noreturn]] void fail_skipped_time(RawTime time, const Zone& zone, Ticks transition);

}  // namespace hopper
