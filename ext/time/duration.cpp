#include "time/duration.h"

#include <array>
#include <utility>

#include "support/error.h"
#include "support/minus_sign.h"
#include "support/text.h"

namespace hopper {
namespace {

struct Unit {
  std::array<std::string_view, 3> names;
  Duration::Kind kind;
  Int128 size;
};

constexpr Int128 kUnitsPerSecond = Duration::kPerSecond;
constexpr Int128 kUnitsPerDay = 86'400 * kUnitsPerSecond;
constexpr auto kElapsed = Duration::Kind::kElapsed;
constexpr auto kMonths = Duration::Kind::kMonths;

constexpr std::array<Unit, 11> kUnits{{
    {{"ns", "nsec", "nanosecond"}, kElapsed, kUnitsPerSecond / 1'000'000'000},
    {{"us", "usec", "microsecond"}, kElapsed, kUnitsPerSecond / 1'000'000},
    {{"ms", "msec", "millisecond"}, kElapsed, kUnitsPerSecond / 1000},
    {{"s", "sec", "second"}, kElapsed, kUnitsPerSecond},
    {{"m", "min", "minute"}, kElapsed, 60 * kUnitsPerSecond},
    {{"h", "hr", "hour"}, kElapsed, 3600 * kUnitsPerSecond},
    {{"d", "day", "day"}, kElapsed, kUnitsPerDay},
    {{"w", "wk", "week"}, kElapsed, 7 * kUnitsPerDay},
    {{"mo", "mon", "month"}, kMonths, 1},
    {{"q", "qtr", "quarter"}, kMonths, 3},
    {{"y", "yr", "year"}, kMonths, 12},
}};

// Ten thousand years: the span of text times.
constexpr Int128 kMaxMonths = 120'000;
constexpr Int128 kMaxElapsed = 3'652'425 * kUnitsPerDay;

const Unit* find_unit(std::string_view word) {
  for (const Unit& unit : kUnits) {
    for (const std::string_view name : unit.names) {
      if (equals_ignoring_case(word, name)) return &unit;
    }
  }
  const bool plural =
      word.size() > 2 && to_lower(word.back()) == 's' && to_lower(word[word.size() - 2]) != 's';
  return plural ? find_unit(word.substr(0, word.size() - 1)) : nullptr;
}

class DurationParser {
 public:
  DurationParser(std::string_view text, std::string label) : scanner_(text) {
    result_.label = std::move(label);
  }

  Duration parse() {
    if (get_minus_sign_length(scanner_.rest()) != 0) {
      fail("{} is negative; give a duration above zero", result_.label);
    }
    scanner_.take('+');
    const bool iso = scanner_.take('p');
    bool iso_clock = false;
    do {
      iso_clock = iso_clock || (iso && scanner_.take('t'));
      const std::string_view whole = scanner_.take_digits();
      const std::string_view decimals = scanner_.take('.') ? scanner_.take_digits() : "";
      expect(!whole.empty() || !decimals.empty());
      add_term(whole, decimals, iso ? take_iso_unit(iso_clock) : take_unit());
    } while (!scanner_.done());
    result_.in_whole_days = has_only_day_units_ && result_.amount % kUnitsPerDay == 0;
    return std::move(result_);
  }

 private:
  void expect(bool condition) const {
    if (condition) return;
    fail(
        "cannot read {} as a duration; write a number or a length such as '90 minutes', in ns, us, "
        "ms, s, min, h, d, w, mo, quarters or years",
        result_.label);
  }

  const Unit* take_unit() {
    scanner_.take_spaces();
    const std::string_view word = scanner_.take_letters();
    scanner_.take_spaces();
    // Beside hours or seconds, as in 1H30M, it can only be minutes.
    if (word == "M" && !result_.has_unit() && scanner_.done()) {
      fail("{} is ambiguous; write 'min' for minutes or 'mo' for months", result_.label);
    }
    // In pandas, MS is the start of a month.
    if (word == "MS" && !result_.has_unit() && scanner_.done()) {
      fail("{} is ambiguous; write 'ms' for milliseconds or 'mo' for months", result_.label);
    }
    return find_unit(word);
  }

  const Unit* take_iso_unit(bool in_clock) {
    if (scanner_.take('m')) return find_unit(in_clock ? "min" : "mo");
    for (const char code : std::string_view(in_clock ? "hs" : "ywd")) {
      if (scanner_.take(code)) return find_unit({&code, 1});
    }
    return nullptr;
  }

  void add_term(std::string_view whole, std::string_view decimals, const Unit* unit) {
    expect(unit != nullptr);
    if (result_.has_unit() && result_.kind != unit->kind) {
      fail("{} mixes months with a fixed length; use one or the other", result_.label);
    }
    result_.kind = unit->kind;
    has_only_day_units_ &= unit->size >= kUnitsPerDay;
    const Int128 limit = result_.is_months() ? kMaxMonths : kMaxElapsed;
    Int128 amount = 0;
    for (const char digit : whole) {
      amount = std::min(amount * 10 + (digit - '0') * unit->size, limit + 1);
    }
    Int128 fraction = 0;
    Int128 scale = 1;
    for (const char digit : decimals.substr(0, 15)) {
      fraction = fraction * 10 + (digit - '0') * unit->size;
      scale *= 10;
    }
    if (result_.is_months() && fraction % scale != 0) {
      fail("{} is not a whole number of months; use days or weeks", result_.label);
    }
    result_.amount += amount + fraction / scale;
    if (result_.amount > limit) fail("{} is too long; the limit is 10,000 years", result_.label);
  }

  Scanner scanner_;
  Duration result_;
  bool has_only_day_units_ = true;
};

}  // namespace

Duration parse_duration(std::string_view text, std::string label) {
  return DurationParser(text, std::move(label)).parse();
}

}  // namespace hopper
