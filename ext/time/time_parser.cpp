#include "time/time_parser.h"

#include "support/text.h"
#include "time/calendar.h"
#include "time/utc_offset.h"
#include "time/zone_annotation.h"

namespace hopper {
namespace {

/// A recursive-descent parser. After the first error it goes on with placeholder values, which are
/// discarded.
class TimeParser {
 public:
  explicit TimeParser(std::string_view text) : scanner_(text) {}

  TimeResult parse() {
    if (is_letter(scanner_.peek()) && find_weekday(peek_letters()) != 0) {
      scanner_.take_letters();
      skip_separator();
    }
    if (is_letter(scanner_.peek())) {
      read_name_first_date();
    } else {
      read_number_first_date();
    }
    if (fields_.kind == RawTime::Kind::kDate) read_optional_clock();
    read_optional_zone();
    expect(scanner_.done() || (fields_.kind == RawTime::Kind::kInstant &&
                               is_zone_annotation(scanner_.rest(), fields_.offset)));
    if (error_) return std::unexpected(*error_);
    return fields_.convert_to_time();
  }

 private:
  void expect(bool condition, TimeError error = TimeError::kUnrecognized) {
    if (!condition && !error_) error_ = error;
  }

  [[nodiscard]] std::string_view peek_letters() const { return Scanner(scanner_).take_letters(); }
  [[nodiscard]] std::string_view peek_digits() const { return Scanner(scanner_).take_digits(); }

  /// Inlines the common cases: no space, or one ASCII space.
  void skip_spaces() {
    const auto may_be_space = [this] {
      return !scanner_.done() && static_cast<signed char>(scanner_.peek()) <= ' ';
    };
    if (may_be_space() && (!scanner_.take(' ') || may_be_space())) scanner_.take_spaces();
  }

  /// Consumes the next word if it is `word`, which is in lower case.
  [[gnu::always_inline]] bool take_word(std::string_view word) {
    return to_lower(scanner_.peek()) == word.front() &&
           equals_ignoring_case(peek_letters(), word) && !scanner_.take_letters().empty();
  }

  bool take_symbol(std::string_view symbol) {
    if (!scanner_.rest().starts_with(symbol)) return false;
    scanner_ = Scanner(scanner_.rest().substr(symbol.size()));
    return true;
  }

  int take_number(std::size_t min_length, std::size_t max_length) {
    return parse_field(scanner_.take_digits(), min_length, max_length);
  }

  int parse_field(std::string_view digits, std::size_t min_length, std::size_t max_length) {
    const bool is_valid = digits.size() >= min_length && digits.size() <= max_length;
    expect(is_valid);
    return is_valid ? parse_digits(digits) : 0;
  }

  int take_year() { return parse_year(scanner_.take_digits()); }

  int parse_year(std::string_view digits) {
    expect(digits.size() != 2, TimeError::kTwoDigitYear);
    return parse_field(digits, 4, 4);
  }

  /// A day of the month, with or without an English ordinal suffix.
  int take_day() {
    const int day = take_number(1, 2);
    skip_ordinal_suffix();
    return day;
  }

  void skip_ordinal_suffix() {
    if (!is_letter(scanner_.peek())) return;
    take_word("st") || take_word("nd") || take_word("rd") || take_word("th");
  }

  int take_month_name() {
    const int month = find_month(scanner_.take_letters());
    expect(month != 0);
    scanner_.take('.');
    return month;
  }

  void skip_separator() {
    scanner_.take(',') || scanner_.take('-') || scanner_.take('/') || scanner_.take('.');
    skip_spaces();
  }

  void set_date(int year, int month, int day) {
    fields_.days = convert_date_to_days(year, month, day);
  }

  /// `Q2 2025`, `Jun 2025`, `Mar 31 2024`, or `Mar 31 02:05:09 [zone] 2024`.
  void read_name_first_date() {
    const bool is_quarter = take_word("q");
    const int month = is_quarter ? take_number(1, 1) * 3 - 2 : take_month_name();
    skip_separator();
    int day = 1;
    if (!is_quarter && peek_digits().size() != 4) {
      day = take_day();
      expect(!scanner_.done(), TimeError::kTwoDigitYear);
      skip_separator();
      if (scanner_.rest().substr(peek_digits().size()).starts_with(':')) {
        read_clock(/*requires_minutes=*/true);
        read_optional_zone();
      }
    }
    set_date(take_year(), month, day);
  }

  void read_number_first_date() {
    const std::string_view digits = scanner_.take_digits();
    if (digits.size() == 4) return read_year_first_date(parse_digits(digits));
    if (digits.size() == 8) {
      const int date = parse_digits(digits);
      return set_date(date / 10'000, date / 100 % 100, date % 100);
    }
    const int first = parse_field(digits, 1, 2);
    skip_ordinal_suffix();
    const char separator = scanner_.peek();
    skip_separator();
    if (take_word("of")) skip_spaces();
    if (is_letter(scanner_.peek())) {
      const int month = take_month_name();
      skip_separator();
      return set_date(take_year(), month, first);
    }
    expect(separator == '-' || separator == '/' || separator == '.');
    const std::string_view second = scanner_.take_digits();
    if (second.size() == 4) return set_date(parse_year(second), first, 1);
    const int month = parse_field(second, 1, 2);
    expect(scanner_.take(separator));
    skip_spaces();
    expect(separator == '.', TimeError::kAmbiguousOrder);
    set_date(take_year(), month, first);
  }

  /// `2025-06-10`, `2025-06`, `2025-Jun-10`, `2025-161`, `2025-W24-2` or `2025-Q2`.
  void read_year_first_date(int year) {
    const char separator = scanner_.peek();
    if (take_symbol("年")) return read_cjk_month_and_day(year);
    if (!scanner_.take(':') && !scanner_.take('_')) skip_separator();
    if (take_word("w")) return read_week(year);
    if (take_word("q")) return set_date(year, take_number(1, 1) * 3 - 2, 1);
    if (take_word("m")) return set_date(year, take_number(2, 2), 1);
    if (separator == '-' && peek_digits().size() == 3) {
      fields_.days = convert_ordinal_date_to_days(year, take_number(3, 3));
      return;
    }
    const bool has_name = is_letter(scanner_.peek());
    expect(has_name || std::string_view("-/.:_").contains(separator));
    const int month = has_name ? take_month_name() : take_number(1, 2);
    if (scanner_.done() || (!has_name && scanner_.peek() != separator)) {
      expect(scanner_.peek() != '-');
      expect(has_name || separator == '-' || separator == '/');
      return set_date(year, month, 1);
    }
    if (has_name || !scanner_.take(separator)) skip_separator();
    skip_spaces();
    set_date(year, month, take_day());
    if (separator == '.') scanner_.take('.');
  }

  /// The rest of `2025年6月10日` or `2025年6月`.
  void read_cjk_month_and_day(int year) {
    const int month = take_number(1, 2);
    expect(take_symbol("月"));
    if (scanner_.done()) return set_date(year, month, 1);
    set_date(year, month, take_number(1, 2));
    expect(take_symbol("日"));
  }

  void read_week(int year) {
    const bool is_compact = peek_digits().size() == 3;
    const int number = take_number(1, 3);
    const int weekday = is_compact ? number % 10 : scanner_.take('-') ? take_number(1, 1) : 1;
    fields_.days = convert_week_date_to_days(year, is_compact ? number / 10 : number, weekday);
  }

  void read_optional_clock() {
    const bool may_omit_minutes = scanner_.take('t') || scanner_.take('-');
    bool has_mark =
        may_omit_minutes || scanner_.take(':') || scanner_.take(',') || scanner_.take('_');
    skip_spaces();
    if (take_word("at") || scanner_.take('@') || take_symbol("- ")) {
      has_mark = true;
      skip_spaces();
    }
    if (has_mark || is_digit(scanner_.peek())) read_clock(!may_omit_minutes);
  }

  /// `8:15`, `08:15:30.25`, `08.15.30`, `08-15-30`, `0815`, `081530`, and those with AM or PM.
  void read_clock(bool requires_minutes) {
    fields_.kind = RawTime::Kind::kClock;
    const std::string_view digits = scanner_.take_digits();
    const std::size_t digit_count = digits.size();
    if (digit_count == 4 || digit_count == 6) {
      const int clock = parse_digits(digits) * (digit_count == 4 ? 100 : 1);
      fields_.hour = clock / 10'000;
      fields_.minute = clock / 100 % 100;
      fields_.second = clock % 100;
      if (digit_count == 6) read_optional_fraction();
      return;
    }
    fields_.hour = parse_field(digits, 1, 2);
    // A single point or hyphen could start a fraction of an hour or an offset.
    const std::string_view rest = scanner_.rest();
    const bool has_other_separator =
        rest.size() > 3 && rest[0] == rest[3] && (rest[0] == '.' || rest[0] == '-');
    const char separator = has_other_separator ? rest[0] : ':';
    const bool has_minutes = scanner_.take(separator);
    if (has_minutes) fields_.minute = take_number(2, 2);
    if (has_minutes && scanner_.take(separator)) {
      fields_.second = take_number(2, 2);
      read_optional_fraction();
    }
    // In 22-23, the second number is more likely an hour than an offset.
    const bool is_whole_hour = !requires_minutes && digit_count == 2 && scanner_.peek() != '-';
    expect(read_optional_meridiem() || has_minutes || is_whole_hour);
  }

  void read_optional_fraction() {
    if (!scanner_.take('.') && !scanner_.take(',')) return;
    expect(is_digit(scanner_.peek()));
    fields_.microsecond = parse_microseconds(scanner_.take_digits());
  }

  bool read_optional_meridiem() {
    skip_spaces();
    Scanner ahead = scanner_;
    const bool is_afternoon = ahead.take('p');
    if (!is_afternoon && !ahead.take('a')) return false;
    ahead.take('.');
    // A zone may follow directly, as in PMZ, but AMT and PMT are abbreviations.
    if (!ahead.take('m') || to_lower(ahead.peek()) == 't') return false;
    ahead.take('.');
    scanner_ = ahead;
    expect(fields_.hour >= 1 && fields_.hour <= 12);
    fields_.hour = fields_.hour % 12 + (is_afternoon ? 12 : 0);
    return true;
  }

  /// An offset or an abbreviation, unless the time has one already.
  void read_optional_zone() {
    skip_spaces();
    if (fields_.kind > RawTime::Kind::kClock || scanner_.done()) return;
    // 8:00-9:00 is an interval.
    expect(!scanner_.rest().starts_with('-') ||
           Scanner(scanner_.rest().substr(1)).take_digits().size() % 2 == 0);
    if (const std::optional<int> offset = take_utc_offset(scanner_)) {
      fields_.kind = RawTime::Kind::kInstant;
      fields_.offset = *offset;
    } else if (is_letter(scanner_.peek())) {
      expect(fields_.kind == RawTime::Kind::kClock);
      const auto kind = RawTime::find_abbreviation_kind(scanner_.take_letters());
      expect(kind.has_value(), TimeError::kUnknownZone);
      fields_.kind = kind.value_or(fields_.kind);
    }
    skip_spaces();
  }

  Scanner scanner_;
  TimeFields fields_;
  std::optional<TimeError> error_;
};

}  // namespace

// Flattened: otherwise GCC calls `Scanner`'s methods for each character.
[[gnu::flatten]] TimeResult parse_time(std::string_view text) {
  // Web server logs put the time in brackets.
  if (text.starts_with('[') && text.ends_with(']')) text = trim(text.substr(1, text.size() - 2));
  return TimeParser(text).parse();
}

}  // namespace hopper
