#include "time/zone.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "support/error.h"
#include "support/text.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

namespace fs = std::filesystem;

/// Where Abseil looks for zones.
fs::path get_database_directory() {
  const char* directory = std::getenv("TZDIR");
  return directory != nullptr && *directory != '\0' ? directory : "/usr/share/zoneinfo";
}

/// Abseil opens a name as a path, so nothing but the letters of IANA's names may reach it. The
/// other files of the database depend on the machine, or count leap seconds.
bool is_valid_zone_name(std::string_view name) {
  const auto is_allowed = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '+' || c == '-' || c == '/';
  };
  return !name.empty() && name.size() <= 64 && is_letter(name.front()) &&
         std::ranges::all_of(name, is_allowed) && !equals_ignoring_case(name, "localtime") &&
         !starts_with_ignoring_case(name, "posix") && !starts_with_ignoring_case(name, "right");
}

/// The name in the database's own letter case, or nothing. Abseil caches every name that it is
/// asked for, so it is asked only for files that exist.
std::string find_in_database(std::string_view name) {
  std::error_code ignored;
  const fs::path directory = get_database_directory();
  if (fs::is_regular_file(directory / name, ignored)) return std::string(name);
  fs::path found;
  for (const std::string_view part : split(name, '/')) {
    const auto entry =
        std::find_if(fs::directory_iterator(directory / found, ignored), {},
                     [part](const fs::directory_entry& e) {
                       return equals_ignoring_case(e.path().filename().string(), part);
                     });
    if (entry == fs::directory_iterator()) return {};
    found /= entry->path().filename();
  }
  return found.generic_string();
}

absl::CivilSecond convert_to_civil(std::int64_t local_time) {
  return absl::CivilSecond(1970) + local_time;
}

}  // namespace

Zone::Zone(std::string_view name) {
  Scanner scanner(name);
  if (const std::optional<int> offset = take_utc_offset(scanner); offset && scanner.done()) {
    if (std::abs(*offset) > kMaxUtcOffset) {
      fail("time zone {} is more than 14 hours from UTC; write an offset such as '+05:30'",
           quote_text(name));
    }
    name_ = *offset == 0 ? "UTC" : format_utc_offset(*offset);
    zone_ = absl::FixedTimeZone(*offset);
    return;
  }
  if (is_valid_zone_name(name)) name_ = find_in_database(name);
  if (!name_.empty() && absl::LoadTimeZone(name_, &zone_)) return;
  if (find_in_database("UTC").empty()) {
    fail(
        "cannot load time zone {}: there is no time zone database in {}; install tzdata, or set "
        "TZDIR to its directory",
        quote_text(name), get_database_directory().string());
  }
  fail(
      "unknown time zone {}; use an IANA name such as 'Europe/Berlin', or an offset such as "
      "'+05:30'",
      quote_text(name));
}

std::string Zone::get_abbreviation(std::int64_t instant) const {
  return zone_.At(absl::FromUnixSeconds(instant)).zone_abbr;
}

std::optional<std::int64_t> Zone::find_previous_transition(std::int64_t instant) const {
  absl::TimeZone::CivilTransition transition;
  if (!zone_.PrevTransition(absl::FromUnixSeconds(instant), &transition)) return std::nullopt;
  return absl::ToUnixSeconds(zone_.At(transition.to).trans);
}

Ticks Zone::get_max_local_time(Ticks instant, std::int64_t ticks_per_second) const {
  const auto second = static_cast<std::int64_t>(floor_div(instant, ticks_per_second));
  int offset = get_constant_offset(second);
  if (offset == kNearTransition) {
    offset = look_up_offset(second);
    const absl::TimeZone::TimeInfo info = zone_.At(convert_to_civil(second + offset));
    const std::int64_t first_occurrence = absl::ToUnixSeconds(info.pre);
    if (first_occurrence < second) {
      const std::int64_t earlier_offset = second + offset - first_occurrence;
      return Ticks{absl::ToUnixSeconds(info.trans) + earlier_offset} * ticks_per_second - 1;
    }
  }
  return instant + Ticks{offset} * ticks_per_second;
}

// No zone changes its offset and changes it back within three days.
int Zone::look_up_constant_offset(std::int32_t day) const {
  const int before = look_up_offset((day - std::int64_t{1}) * kSecondsPerDay);
  const int after = look_up_offset((day + std::int64_t{2}) * kSecondsPerDay);
  return before == after ? before : kNearTransition;
}

int Zone::look_up_offset(std::int64_t instant) const {
  return zone_.At(absl::FromUnixSeconds(instant)).offset;
}

Zone::Occurrences Zone::look_up_occurrences(Ticks local_time, std::int64_t second,
                                            std::int64_t ticks_per_second) const {
  const absl::TimeZone::TimeInfo info = zone_.At(convert_to_civil(second));
  if (info.kind == absl::TimeZone::TimeInfo::SKIPPED) {
    const Ticks transition = Ticks{absl::ToUnixSeconds(info.trans)} * ticks_per_second;
    return {.earliest = transition, .latest = transition, .is_skipped = true};
  }
  const auto add_fraction = [&](absl::Time time) {
    return local_time - Ticks{second - absl::ToUnixSeconds(time)} * ticks_per_second;
  };
  return {
      .earliest = add_fraction(info.pre), .latest = add_fraction(info.post), .is_skipped = false};
}

}  // namespace hopper
