// Every zone of the system's database around each of its transitions, against the C library.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

namespace fs = std::filesystem;

constexpr std::time_t kDay = 86'400;
constexpr std::time_t k1990 = 631'152'000;
constexpr std::time_t k2061 = 2'871'763'200;

/// One name for each distinct zone.
std::vector<std::string> list_zones() {
  const fs::path database = "/usr/share/zoneinfo";
  std::map<std::string, std::string> by_content;
  for (const auto& entry : fs::recursive_directory_iterator(database)) {
    const std::string name = entry.path().lexically_relative(database);
    if (!entry.is_regular_file() || name[0] < 'A' || name[0] > 'Z') continue;
    const std::string content = read_file(entry.path());
    if (content.starts_with("TZif")) by_content.emplace(content, name);
  }
  std::vector<std::string> zones;
  zones.reserve(by_content.size());
  for (const auto& [content, name] : by_content) zones.push_back(name);
  return zones;
}

/// The C library's view of a zone. There is one at a time.
class LibraryZone {
 public:
  explicit LibraryZone(const std::string& name) {
    setenv("TZ", (":" + name).c_str(), 1);
    tzset();
    for (std::time_t low = k1990; low < k2061; low += 3 * kDay) {
      if (get_offset(low) != get_offset(low + 3 * kDay)) {
        transitions_.push_back(find_transition(low, low + 3 * kDay));
      }
    }
  }

  [[nodiscard]] const std::vector<std::time_t>& get_transitions() const { return transitions_; }

  static std::string format_time(std::time_t time, const char* format) {
    const std::tm fields = get_local_fields(time);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
  }

  /// The latest day or month that the clock has shown by `time`: some go back across midnight.
  [[nodiscard]] std::string get_max_period(std::time_t time, const char* format) const {
    const auto next = std::ranges::upper_bound(transitions_, time);
    const std::string period = format_time(time, format);
    return next == transitions_.begin() ? period
                                        : std::max(period, format_time(*(next - 1) - 1, format));
  }

 private:
  static std::tm get_local_fields(std::time_t time) {
    std::tm fields{};
    localtime_r(&time, &fields);
    return fields;
  }

  static std::int64_t get_offset(std::time_t time) { return get_local_fields(time).tm_gmtoff; }

  static std::time_t find_transition(std::time_t low, std::time_t high) {
    while (high - low > 1) {
      const std::time_t middle = low + (high - low) / 2;
      (get_offset(middle) == get_offset(low) ? low : high) = middle;
    }
    return high;
  }

  std::vector<std::time_t> transitions_;
};

/// Fills `transitions` with the zone's transitions, and `probes` with instants around them.
Database create_database(const LibraryZone& zone) {
  Database db;
  db.run("CREATE TABLE transitions(at)");
  Rows transitions{{std::int64_t{k1990 + 40 * kDay}}};
  for (const std::int64_t at : zone.get_transitions()) transitions.push_back({at});
  db.insert("transitions", transitions);
  db.run(R"(CREATE TABLE probes AS SELECT DISTINCT at + column1 AS ts
            FROM transitions, (VALUES (-3601), (-1), (0), (1799), (3600), (50000)))");
  return db;
}

void check_calendar(Database& db, const LibraryZone& zone, const std::string& option) {
  for (const auto& [size, format] : {std::pair("1 day", "%F"), std::pair("1 month", "%Y-%m")}) {
    for (const Row& row :
         db.run("SELECT ts, window_start, window_end FROM probes, tumbling(ts, ?, ?)",
                {size, option})) {
      const auto get_period = [&, format = format](std::size_t column, std::int64_t shift) {
        return zone.get_max_period(row[column].integer() + shift, format);
      };
      const std::string period = get_period(0, 0);
      if (get_period(1, -1) < period && get_period(1, 0) == period && get_period(2, -1) == period &&
          get_period(2, 0) > period) {
        continue;
      }
      FAIL(size << " at " << row[0] << " is " << row[1] << " to " << row[2]);
    }
  }
  for (const Row& row : db.run("SELECT ts, local_time(ts, substr(?, 10)) FROM probes", {option})) {
    if (row[1].text() != LibraryZone::format_time(row[0].integer(), "%F %T")) {
      FAIL(row[0] << " " << row[1]);
    }
  }
}

void check_tiling(Database& db, const std::string& option) {
  for (const std::string size : {"30 minutes", "1 hour", "90 minutes", "6 hours", "1 day"}) {
    CAPTURE(size);
    // One window holds each probe, and the adjacent windows share its bounds.
    REQUIRE(db.query_text(R"(SELECT count(*) = (SELECT count(*) FROM probes),
                              min(w.window_start <= ts AND ts < w.window_end AND
                                  before.window_end = w.window_start AND
                                  after.window_start = w.window_end)
                       FROM probes, tumbling(ts, ?1, ?2) AS w,
                            tumbling(w.window_start - 1, ?1, ?2) AS before,
                            tumbling(w.window_end, ?1, ?2) AS after)",
                          {size, option}) == "1|1");
  }
}

void check_hopping(Database& db, const std::string& option) {
  for (const auto& [size, hop] : {std::pair("2 hours", "1 hour"), std::pair("200 min", "61 min"),
                                  std::pair("2 days", "1 day")}) {
    CAPTURE(size, hop);
    // Two windows with one start would be one group here, and two rows there.
    REQUIRE(db.run(R"(SELECT window_start, max(window_end), count(*)
                      FROM probes, hopping(ts, ?1, ?2, ?3)
                      WHERE window_start <= ts AND ts < window_end GROUP BY window_start)",
                   {size, hop, option}) == db.run(R"(SELECT window_start, window_end, count
                      FROM hopping_stats((SELECT timeseries(ts, 1) FROM probes), ?1, ?2, ?3))",
                                                  {size, hop, option}));
  }
}

TEST_CASE("windows are correct in every zone, across its transitions from 1990 to 2060") {
  std::size_t transition_count = 0;
  for (const std::string& name : list_zones()) {
    CAPTURE(name);
    const LibraryZone zone(name);
    transition_count += zone.get_transitions().size();
    Database db = create_database(zone);
    check_calendar(db, zone, "timezone=" + name);
    check_tiling(db, "timezone=" + name);
    check_hopping(db, "timezone=" + name);
  }
  CHECK(transition_count > 10'000);
}

TEST_CASE("a zone's name may be in any letter case, and is never a path") {
  Database db;
  CHECK(db.query_text("SELECT local_time(0, ' asia/KOLKATA '), local_time(0, 'utc')") ==
        "1970-01-01 05:30:00|1970-01-01 00:00:00");
  for (const std::string name : {"Mars/Olympus", "Europe", "../zoneinfo/UTC", "/etc/localtime",
                                 "localtime", "right/UTC", "posixrules", "zone.tab", "+02:60"}) {
    CHECK_THAT(db.query_error_message("SELECT local_time(0, ?)", {name}),
               contains_substring("unknown time zone '" + name));
  }
}

TEST_CASE("a missing database of zones is named") {
  const TemporaryDirectory empty;
  setenv("TZDIR", empty.path().c_str(), 1);
  const std::string error = Database().query_error_message("SELECT local_time(0, 'Europe/Berlin')");
  unsetenv("TZDIR");
  CHECK_THAT(error,
             contains_substring("no time zone database") && contains_substring("install tzdata"));
}

}  // namespace
}  // namespace hopper::test
