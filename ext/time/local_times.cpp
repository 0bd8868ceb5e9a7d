#include "time/local_times.h"

#include "support/error.h"
#include "support/text.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

std::int64_t convert_to_seconds(Ticks microseconds) {
  return static_cast<std::int64_t>(floor_div(microseconds, kMillion));
}

}  // namespace

Ticks resolve_abbreviation(RawTime time, const Zone* zone) {
  const std::string_view abbreviation = time.get_abbreviation();
  if (zone == nullptr) {
    fail(
        "time {} has the abbreviation {}, which does not identify a zone; add input_timezone= with "
        "the IANA name of its zone",
        describe(time), abbreviation);
  }
  const Zone::Occurrences occurrences = zone->find_occurrences(time.bits, kMillion);
  for (const Ticks instant : {occurrences.earliest, occurrences.latest}) {
    if (!occurrences.is_skipped &&
        equals_ignoring_case(zone->get_abbreviation(convert_to_seconds(instant)), abbreviation)) {
      return instant;
    }
  }
  fail(
      "time {} does not occur in {}, which is on {} then; correct input_timezone=, or replace the "
      "abbreviation {} with its UTC offset",
      describe(time), zone->get_name(),
      zone->get_abbreviation(convert_to_seconds(occurrences.earliest)), abbreviation);
}

void fail_repeated_time(RawTime time, const Zone& zone) {
  fail(
      "time {} occurs twice in {}, when the clock is set back; add ambiguous=earliest or "
      "ambiguous=latest, or store times with their offsets",
      describe(time), zone.get_name());
}

void fail_skipped_time(RawTime time, const Zone& zone, Ticks transition) {
  fail(
      "time {} does not exist in {}, whose clock skips it; if the source ignores daylight saving "
      "time, use input_timezone={}, and otherwise add ambiguous=earliest",
      describe(time), zone.get_name(),
      format_utc_offset(zone.get_offset(convert_to_seconds(transition) - 1)));
}

}  // namespace hopper
