#include "window/grid.h"

#include "support/error.h"
#include "time/calendar.h"

namespace hopper {
namespace {

constexpr Int128 kMaxWindowsPerEvent = 1'000'000;
constexpr std::int64_t kFirstMonday = *convert_date_to_days(1970, 1, 5);
// Without `origin=`, the short windows of a zone are numbered by its offset at this instant.
constexpr std::int64_t kBaseOffsetSecond = *convert_date_to_days(2020, 1, 1) * kSecondsPerDay;

}  // namespace

Grid::Grid(const GridSettings& settings, bool is_text)
    : axis_(settings.time, is_text),
      is_cumulative_(settings.kind == GridKind::kCumulative),
      size_in_months_(settings.size.is_months()),
      hop_in_months_(settings.hop.is_months()),
      event_offset_(settings.is_right_closed ? 1 : 0) {
  set_lengths(settings);
  check_lengths(settings);
  set_clock_and_origin(settings);
  if (size_in_months_) {
    set_origin_month();
  } else if (!is_cumulative_ && clock_.get_identity_start() != WallClock::kNever) {
    first_regular_index_ = ceil_div(clock_.get_identity_start() - origin_, hop_);
  }
  // After the origin, for which a number such as 43200 is a plausible time of day. Among text
  // times, this affects only `from=` and `to=`.
  if (is_text || hop_in_months_ || hop_ >= get_day_length()) axis_.reject_small_look_alikes();

  const auto find_last_starting_before = [this](RawTime bound) {
    return find_last_starting_by(axis_.read_bound(bound) - 1 + event_offset_);
  };
  if (settings.from) allowed_range_.first = find_last_starting_before(*settings.from) + 1;
  if (settings.to) allowed_range_.last = find_last_starting_before(*settings.to);
  configure_axis(settings);
}

void Grid::set_lengths(const GridSettings& settings) {
  if (size_in_months_) axis_.restrict_to_calendar();
  size_ = size_in_months_ ? settings.size.amount : axis_.get_length(settings.size);
  hop_ = hop_in_months_ ? settings.hop.amount : axis_.get_length(settings.hop);
  if (!size_in_months_) axis_.restrict_to_resolution(size_);
  if (!hop_in_months_) axis_.restrict_to_resolution(hop_);
}

void Grid::check_lengths(const GridSettings& settings) const {
  const std::string& size = settings.size.label;
  const std::string& hop = settings.hop.label;
  const bool is_month_to_date = is_cumulative_ && size_in_months_ && !hop_in_months_;
  if (is_month_to_date) {
    if (get_day_length() % hop_ != 0) {
      fail("{} does not fit {}; step by whole months, or by a length that divides a day", hop,
           size);
    }
  } else if (size_in_months_ != hop_in_months_) {
    fail("only one of {} and {} is in months; give both in months, or neither", size, hop);
  } else if (hop_ > size_) {
    fail("{} is longer than {}; the order is {}", hop, size, settings.usage);
  } else if (is_cumulative_ && size_ % hop_ != 0) {
    fail("{} does not divide {}; choose a step that does", hop, size);
  }
  const Int128 max_size = is_month_to_date ? size_ * 31 * get_day_length() : size_;
  if (ceil_div(max_size, hop_) > kMaxWindowsPerEvent) {
    fail("{} and {} put each event in more than 1,000,000 windows; use a longer {}", size, hop,
         is_cumulative_ ? "step" : "hop");
  }
}

void Grid::set_clock_and_origin(const GridSettings& settings) {
  const Zone* zone = axis_.get_zone();
  const std::int64_t ticks_per_second = axis_.get_ticks_per_second();
  const Int128 period = is_cumulative_ ? size_ : hop_;
  const std::optional<RawTime>& origin = settings.origin;
  const bool is_in_weeks = (is_cumulative_ ? settings.size : settings.hop).has_unit() &&
                           !size_in_months_ && period % (7 * get_day_length()) == 0;
  origin_ = origin ? axis_.read_bound(*origin) : is_in_weeks ? kFirstMonday * get_day_length() : 0;
  if (zone == nullptr) return;

  if (size_in_months_ || period > Ticks{kSecondsPerHour} * ticks_per_second) {
    clock_ = WallClock(*zone, ticks_per_second);
    is_on_wall_clock_ = true;
    may_skip_windows_ = true;
    if (!origin) return;
    // A local origin counts as written, even if the clock skips it.
    const bool is_local =
        origin->kind == RawTime::Kind::kDate || origin->kind == RawTime::Kind::kClock;
    origin_ = is_local ? Ticks{origin->bits} * (ticks_per_second / kMillion)
                       : zone->convert_utc_to_local(origin_, ticks_per_second);
    return;
  }
  const int base_offset = zone->get_offset(
      origin ? static_cast<std::int64_t>(floor_div(origin_, ticks_per_second)) : kBaseOffsetSecond);
  if (!origin) origin_ = -Ticks{base_offset} * ticks_per_second;
  clock_ = WallClock(*zone, ticks_per_second, period, base_offset);
  // The shift is less than a period, so only the steps within a period can be skipped.
  may_skip_windows_ = is_cumulative_;
}

void Grid::set_origin_month() {
  const Ticks day = get_day_length();
  origin_month_ = get_month_of_day(static_cast<std::int64_t>(floor_div(origin_, day)));
  origin_in_month_ = origin_ - get_first_day_of_month(origin_month_) * day;
  if (origin_in_month_ >= 28 * day) {
    fail(
        "the origin is day {} of its month, which some months lack; choose an origin up to the "
        "28th",
        static_cast<int>(origin_in_month_ / day) + 1);
  }
}

void Grid::configure_axis(const GridSettings& settings) {
  const Ticks day = get_day_length();
  if ((size_in_months_ || size_ % day == 0) && (hop_in_months_ || hop_ % day == 0) &&
      origin_ % day == 0) {
    axis_.enable_plain_dates();
  }
  if (axis_.is_text() && settings.time.input_zone) {
    // Captures a copy, so that the axis stays valid when this grid is moved.
    axis_.set_equivalence(
        [grid = *this](Ticks a, Ticks b) { return grid.are_in_same_windows(a, b); });
  }
}

WindowIndex Grid::find_first_ending_after(Ticks time) const {
  const Int128 position =
      convert_local_to_position(clock_.get_max_local_time(time - event_offset_), hop_in_months_);
  return is_cumulative_ ? floor_div(position, hop_) : floor_div(position - size_, hop_) + 1;
}

WindowIndex Grid::find_last_starting_by(Ticks time) const {
  const Int128 position =
      convert_local_to_position(clock_.get_max_local_time(time - event_offset_), size_in_months_);
  if (!is_cumulative_) return floor_div(position, hop_);
  const Ticks period_end =
      convert_position_to_local((floor_div(position, size_) + 1) * size_, size_in_months_);
  return convert_local_to_position(period_end, hop_in_months_) / hop_ - 1;
}

Window Grid::get_irregular_window(WindowIndex k) const {
  Int128 start = k * hop_;
  const Int128 end = start + (is_cumulative_ ? hop_ : size_);
  if (is_cumulative_) {
    const Ticks step_start = convert_position_to_local(start, hop_in_months_);
    start = floor_div(convert_local_to_position(step_start, size_in_months_), size_) * size_;
  }
  return {clock_.convert_local_to_utc(convert_position_to_local(start, size_in_months_)),
          clock_.convert_local_to_utc(convert_position_to_local(end, hop_in_months_))};
}

bool Grid::is_distinct_window(WindowIndex k) const {
  const Window window = get_irregular_window(k);
  if (window.start == window.end) return false;
  if (size_ == hop_ && size_in_months_ == hop_in_months_) return true;
  const Window next = get_irregular_window(k + 1);
  return next.start != window.start || (is_cumulative_ && next.end != window.end);
}

bool Grid::are_in_same_windows(Ticks a, Ticks b) const {
  const WindowRange first = find_windows(a, a);
  const WindowRange second = find_windows(b, b);
  return (first.empty() && second.empty()) ||
         (first.first == second.first && first.last == second.last);
}

inline Ticks Grid::convert_position_to_local(Int128 position, bool in_months) const {
  if (!in_months) return origin_ + position;
  const std::int64_t month = origin_month_ + static_cast<std::int64_t>(position);
  return get_first_day_of_month(month) * get_day_length() + origin_in_month_;
}

inline Int128 Grid::convert_local_to_position(Ticks local_time, bool in_months) const {
  if (!in_months) return local_time - origin_;
  const Int128 days = floor_div(local_time - origin_in_month_, get_day_length());
  return get_month_of_day(static_cast<std::int64_t>(days)) - origin_month_;
}

}  // namespace hopper
