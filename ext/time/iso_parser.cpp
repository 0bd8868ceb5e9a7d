#include "time/iso_parser.h"

#include "support/bytes.h"
#include "support/text.h"
#include "time/calendar.h"
#include "time/utc_offset.h"

namespace hopper {
namespace {

constexpr std::size_t kDateLength = 10;
constexpr std::size_t kMinutesEnd = 16;
constexpr std::size_t kSecondsEnd = 19;

/// Eight bytes of text, compared at once with a pattern in which `0` is any digit.
class DigitGroups {
 public:
  DigitGroups(std::uint64_t bytes, const char* pattern, std::uint64_t separator_mask)
      : digits_(bytes ^ load<std::uint64_t>(pattern)), separator_mask_(separator_mask) {}

  [[nodiscard]] bool is_match() const {
    const std::uint64_t above_nine =
        (digits_ | (digits_ + 0x0606060606060606)) & 0xF0F0F0F0F0F0F0F0;
    return (above_nine | (digits_ & separator_mask_)) == 0;
  }

  /// The two-digit number at byte `index`.
  [[nodiscard]] int get_pair(int index) const {
    return static_cast<int>((digits_ * 10 + (digits_ >> 8)) >> (8 * index) & 0xFF);
  }

 private:
  std::uint64_t digits_;
  std::uint64_t separator_mask_;
};

/// The five bytes before `end` as `HH:MM:00`.
std::uint64_t load_hours_and_minutes(const char* end) {
  constexpr std::uint64_t kZeroSeconds = 0x30303A0000000000;
  return load<std::uint64_t>(end - 8) >> 24 | kZeroSeconds;
}

/// The seconds of `HH:MM:SS`, or -1.
[[gnu::always_inline]] inline int parse_clock(std::uint64_t bytes) {
  const DigitGroups clock(bytes, "00:00:00", 0x0000FF0000FF0000);
  const int hour = clock.get_pair(0);
  const int minute = clock.get_pair(3);
  const int second = clock.get_pair(6);
  if (!clock.is_match() || hour > 23 || minute > 59 || second > 59) return -1;
  return (hour * 60 + minute) * 60 + second;
}

/// Applies the decimals and the offset that follow the seconds.
std::optional<RawTime> parse_suffix(const char* next, const char* end, std::int64_t microseconds) {
  if (*next == '.') {
    const char* first = ++next;
    int fraction = 0;
    for (; next != end && next - first < 6 && is_digit(*next); ++next) {
      fraction = fraction * 10 + (*next - '0');
    }
    if (next == first) return std::nullopt;
    static constexpr std::array<std::int64_t, 7> kScale{0, 100'000, 10'000, 1000, 100, 10, 1};
    microseconds += fraction * kScale[static_cast<std::size_t>(next - first)];
    while (next != end && is_digit(*next)) ++next;
    if (next == end) return RawTime{RawTime::Kind::kClock, microseconds};
  }
  if (end - next == 1 && *next == 'Z') return RawTime{RawTime::Kind::kInstant, microseconds};
  if (end - next != 6 || (*next != '+' && *next != '-')) return std::nullopt;
  const int offset = parse_clock(load_hours_and_minutes(end));
  if (offset < 0 || offset > kMaxUtcOffset) return std::nullopt;
  return RawTime{RawTime::Kind::kInstant,
                 microseconds + (*next == '-' ? offset : -offset) * kMillion};
}

}  // namespace

std::optional<RawTime> parse_iso_time(std::string_view text) {
  const std::size_t size = text.size();
  if (size < kSecondsEnd && size != kDateLength && size != kMinutesEnd) return std::nullopt;
  const char* data = text.data();
  const DigitGroups century(load<std::uint64_t>(data), "0000-00-", 0xFF0000FF00000000);
  const DigitGroups date(load<std::uint64_t>(data + 2), "00-00-00", 0x0000FF0000FF0000);
  if (!century.is_match() || !date.is_match()) return std::nullopt;
  const std::optional<std::int64_t> days = convert_date_to_days(
      century.get_pair(0) * 100 + date.get_pair(0), date.get_pair(3), date.get_pair(6));
  if (!days) return std::nullopt;
  if (size == kDateLength) return RawTime{RawTime::Kind::kDate, *days * kMicrosecondsPerDay};

  const int clock = parse_clock(size == kMinutesEnd ? load_hours_and_minutes(data + kMinutesEnd)
                                                    : load<std::uint64_t>(data + kDateLength + 1));
  if (clock < 0 || (data[kDateLength] != ' ' && data[kDateLength] != 'T')) return std::nullopt;
  const std::int64_t microseconds = (*days * kSecondsPerDay + clock) * kMillion;
  if (size <= kSecondsEnd) return RawTime{RawTime::Kind::kClock, microseconds};
  return parse_suffix(data + kSecondsEnd, data + size, microseconds);
}

}  // namespace hopper
