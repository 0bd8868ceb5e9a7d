#include "columnstore/time_bounds.h"

#include <algorithm>
#include <bit>

#include "support/error.h"
#include "time/calendar.h"

namespace hopper {
namespace {

/// Both are of one kind.
bool is_earlier(RawTime a, RawTime b) {
  if (a.is_text() || a.kind == RawTime::Kind::kInteger) return a.bits < b.bits;
  return std::bit_cast<double>(a.bits) < std::bit_cast<double>(b.bits);
}

}  // namespace

TimeBounds::TimeBounds(ByteReader& in) {
  for (UInt128 count = in.varint(); count > 0; --count) {
    const auto kind = in.fixed<std::uint8_t>();
    const RawTime min{static_cast<RawTime::Kind>(kind),
                      static_cast<std::int64_t>(in.signed_varint())};
    const RawTime max{min.kind, static_cast<std::int64_t>(in.signed_varint())};
    in.require(RawTime::is_valid_kind(kind) &&
               (!min.is_text() || (is_near_calendar(min.bits) && is_near_calendar(max.bits))));
    limits_.push_back({min, max});
  }
}

void TimeBounds::add(RawTime time) {
  for (auto& [min, max] : limits_) {
    if (min.kind != time.kind) continue;
    if (is_earlier(time, min)) min = time;
    if (is_earlier(max, time)) max = time;
    return;
  }
  limits_.push_back({time, time});
}

void TimeBounds::serialize(std::string& bytes) const {
  append_varint(bytes, limits_.size());
  for (const auto& [min, max] : limits_) {
    bytes += static_cast<char>(min.kind);
    append_signed_varint(bytes, min.bits);
    append_signed_varint(bytes, max.bits);
  }
}

bool TimeBounds::matches_type(const Axis& axis) const {
  return std::ranges::all_of(
      limits_, [&axis](const Limits& limits) { return limits.min.is_text() == axis.is_text(); });
}

std::optional<Window> TimeBounds::get_exact_extent(const Axis& axis) const {
  Window extent = kNoTimes;
  for (const auto& [min, max] : limits_) {
    // Around a change of offset, local times are not in the order of their instants.
    if (min.is_text() && !axis.is_plain(min)) return std::nullopt;
    extent = extent.unite({axis.read(min), axis.read(max) + 1});
  }
  return extent;
}

bool TimeBounds::may_overlap(const Axis& axis, Window times) const {
  if (times == kAllTimes) return true;
  const auto overlaps = [&](const Limits& limits) {
    const auto& [min, max] = limits;
    if (!min.is_text() || axis.is_plain(min)) {
      return !times.intersect({axis.read(min), axis.read(max) + 1}).empty();
    }
    constexpr Ticks kMaxOffset = Ticks{kSecondsPerDay} * kMillion;
    return !times.intersect({min.bits - kMaxOffset, max.bits + kMaxOffset}).empty();
  };
  try {
    return std::ranges::any_of(limits_, overlaps);
  } catch (const Error&) {
    // Decoding reports the time that the axis rejects.
    return true;
  }
}

}  // namespace hopper
