// The option format=, and the patterns that errors suggest.

#include <array>
#include <ctime>
#include <regex>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/random.h"
#include "time/strftime_support.h"

namespace hopper::test {
namespace {

std::string parse_with_pattern(const Cell& time, const std::string& pattern) {
  return Database().query_text("SELECT local_time(?, 'UTC', ?)", {time, "format=" + pattern});
}

TEST_CASE("a pattern reads what strftime writes with it") {
  const std::string pattern = GENERATE(
      "%Y %j %T", "%Y%j%H%M%S", "%C%y-%m-%d %T", "%y %C %b %e %k:%M:%S", "%G-W%V-%u %T",
      "%G%V%w %T", "%G %g %V %a %T", "%Y %U %w %T", "%Y %W %u %T", "%Y-%W-%A %r", "%Y %U %a %R:%S",
      "%d%b%Y:%T", "%A %B %-d %Y %l:%M:%S%P", "%F %H:%M:%S %p", "%s", "%F%t%T%n%z", "%F %T %Z",
      "%F %T %z %Z", "%%%F %T%%", "%F %T %C %y %G %g %V %U %W %j %u %w %a %I %p");
  if (!is_supported_by_strftime(pattern)) return;
  Database db;
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    // Every second trial is near January 1, where week numbers differ.
    std::tm fields{};
    fields.tm_year = static_cast<int>(random.between(-800, 8000));
    fields.tm_mday = static_cast<int>(random.between(-8, trial % 2 == 0 ? 8 : 365));
    fields.tm_sec = static_cast<int>(random.between(0, 86'399));
    const std::time_t time = timegm(&fields);
    std::array<char, 96> buffer{};
    std::strftime(buffer.data(), buffer.size(), pattern.c_str(), &fields);
    // strftime's %s depends on the process's time zone.
    const std::string text = pattern == "%s" ? std::to_string(time) : buffer.data();
    CAPTURE(pattern, text);
    REQUIRE(db.query_value("SELECT epoch(?, ?)", {text, "format=" + pattern}).integer() == time);
  }
}

TEST_CASE("each conversion takes effect") {
  const auto [time, pattern, expected] = GENERATE(table<Cell, std::string, std::string>({
      {" 03/04/2024 ", "%d/%m/%Y", "2024-04-03 00:00:00"},
      {"3/4/24 2:05 PM", "%-m/%-d/%y %I:%M %p", "2024-03-04 14:05:00"},
      {"3/4/69 2:05 p. m.", "%D %H:%M %p", "1969-03-04 14:05:00"},
      {"2024-03-04 12:05 am", "%F %H:%M %p", "2024-03-04 00:05:00"},
      {"6/9/2025,\u00A04:20\u202FPM", "%m/%d/%Y, %I:%M %p", "2025-06-09 16:20:00"},
      {"2025-06-09 16:20", "%F\u202F%R", "2025-06-09 16:20:00"},
      {20240331, "%Y%m%d", "2024-03-31 00:00:00"},
      {20240331.0, "%Y%m%d", "2024-03-31 00:00:00"},
      {"20240331.0", "%Y%m%d", "2024-03-31 00:00:00"},
      {1032024, "%d%m%Y", "2024-03-01 00:00:00"},
      {20241, "%Y%m", "2024-01-01 00:00:00"},
      {"2024-03-31 115", "%F %H%M", "2024-03-31 01:15:00"},
      {"2024 3", "%Y %q", "2024-07-01 00:00:00"},
      {"2024-10", "%Y-%W", "2024-03-04 00:00:00"},
      {"2024-10", "%Y-%U", "2024-03-10 00:00:00"},
      {"2025-00", "%Y-%W", "2025-01-01 00:00:00"},
      {"2025-00-1", "%Y-%W-%u", "2024-12-30 00:00:00"},
      {"2025-W01", "%G-W%V", "2024-12-30 00:00:00"},
      {"19 20-W53-5", "%C %g-W%V-%u", "1920-12-31 00:00:00"},
      {"2024-03-06 10", "%F %W", "2024-03-06 00:00:00"},
      {"2024-03-06 10", "%F %V", "2024-03-06 00:00:00"},
      {"2024-03-31 02:05:09.25+02:00", "%F %T%z", "2024-03-31 00:05:09.250"},
      {"2024-03-31 02:05 UTC-3", "%F %R %z", "2024-03-31 05:05:00"},
      {"2024-03-31 02:05 GMT+5:30", "%F %R %Z%z", "2024-03-30 20:35:00"},
      {"2024-03-31 02:05:09,25", "%F %H:%M:%S,%f", "2024-03-31 02:05:09.250"},
      {"2024-03-31 02:05:09:250", "%F %H:%M:%S:%f", "2024-03-31 02:05:09.250"},
      {"2024-03-31 02:05:09", "%F %T%.3f", "2024-03-31 02:05:09"},
      {"2024-03-31 02:05:09.25 UTC", "%F %H:%M:%f %Z", "2024-03-31 02:05:09.250"},
      {"2024-03-31 24:00", "%F %R", "2024-04-01 00:00:00"},
      {"2016-12-31 23:59:60", "%F %T", "2016-12-31 23:59:59.999999"},
      {"-1.25", "%s", "1969-12-31 23:59:58.750"},
      {"NA", "%F", "NULL"},
      {Cell(), "%F", "NULL"},
  }));
  CAPTURE(time, pattern);
  CHECK(parse_with_pattern(time, pattern) == expected);
}

TEST_CASE("a value that does not match its pattern is an error") {
  const auto [time, pattern, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"03/04/24", "%d/%m/%Y", "does not match format"},
      {"2024-03-31 x", "%F", "does not match format"},
      {"2024111", "%Y%m%d", "does not match format"},
      {"30/02/2024", "%d/%m/%Y", "out of range"},
      {"2023 366", "%Y %j", "out of range"},
      {"2024-00", "%Y-%W", "out of range"},
      {"2025-53", "%G-%V", "out of range"},
      {"99999999999999999999", "%s", "out of range"},
      {"Mon 2024-03-31", "%a %F", "fields disagree"},
      {"2024-03-06 11", "%F %W", "fields disagree"},
      {"2024-03-06 001", "%F %j", "fields disagree"},
      {"2024-03-06 14:05 AM", "%F %R %p", "fields disagree"},
      {"2024-03-06 14:05", "%F %H:%m", "fields disagree"},
      {"2024-03-06 22:00-23:00", "%F %R%z", "beyond 14 hours"},
      {"2024-03-31 10:00:00 IST", "%F %T %Z", "add input_timezone="},
  }));
  CHECK_THROWS_WITH(parse_with_pattern(time, pattern),
                    contains_substring(time) && contains_substring(cause));
}

TEST_CASE("a pattern with a conversion that cannot take effect is an error") {
  const auto [pattern, cause] = GENERATE(table<std::string, std::string>({
      {"%Q", "unknown conversion '%Q'"},
      {"%Y %", "unknown conversion '%'"},
      {"%b %d %T", "has no year"},
      {"%C", "has no year"},
      {"%G-%m-%d", "use %Y"},
      {"%Y-W%V", "replace %Y with %G"},
      {"%Y-%M-%d", "a day but no month"},
      {"%Y-%m %a", "a weekday but no week or day"},
      {"%F %I:%M", "add %p"},
      {"%F %p", "no hour"},
      {"%F %H:%M.%f", "a fraction but no seconds"},
      {"%F %H:%M:%s", "%S for the seconds"},
  }));
  CHECK_THROWS_WITH(parse_with_pattern({}, pattern), contains_substring(cause));
}

TEST_CASE("the remedies for an invalid pattern give the right time") {
  CHECK(parse_with_pattern("2025 Jun 10 08:15:30", "%Y %b %d %T") == "2025-06-10 08:15:30");
  CHECK(parse_with_pattern("2020-W53", "%G-W%V") == "2020-12-28 00:00:00");
  CHECK(Database().query_text("SELECT epoch('1970-01-01 10:00 IST', 'format=%F %R %Z', "
                              "'input_timezone=Asia/Kolkata')") == "16200");
}

TEST_CASE("the error for an ambiguous date offers exactly the patterns that read it") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"03/04/2024", "2024-04-03 00:00:00; 2024-03-04 00:00:00; "},
      {"31/03/2024 14:05", "2024-03-31 14:05:00; "},
      {"3-31-2024 2:05:09.5\u202FPM", "2024-03-31 14:05:09.500; "},
      {"Sun, 3/31/2024, 12:05 a.m. GMT+2", "2024-03-30 22:05:00; "},
      {"03.31.2024", "2024-03-31 00:00:00; "},
      {"31.03.99", "1999-03-31 00:00:00; "},
      {"99/03/31 1405", "1999-03-31 14:05:00; "},
      {"31-Mar-24", "2024-03-31 00:00:00; 2031-03-24 00:00:00; "},
      {"31/Mar/99:02:05:09 +0000", "1999-03-31 02:05:09; "},
      {"Mar 31 02:05:09 99", "1999-03-31 02:05:09; "},
      {"Mar-99", "1999-03-01 00:00:00; "},
      {"13/13/2024", ""},
  }));
  Database db;
  const std::string message = db.query_error_message("SELECT epoch(?)", {text});
  CAPTURE(message);
  REQUIRE_THAT(message, contains_substring(text));
  static const std::regex kCall(R"(epoch\(x, '[^']*'\))");
  std::string times;
  for (std::sregex_iterator call(message.begin(), message.end(), kCall), end; call != end; ++call) {
    const std::string query = "SELECT local_time(" + call->str() + ", 'UTC') FROM (SELECT ? AS x)";
    times += db.query_text(query, {text}) + "; ";
  }
  CHECK(times == expected);
}

}  // namespace
}  // namespace hopper::test
