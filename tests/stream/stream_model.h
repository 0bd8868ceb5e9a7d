// The expected content of the stream `s`, computed by a view over the table `log` of the events
// and heartbeats that it accepted.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/database.h"
#include "support/random.h"

namespace hopper::test {

struct StreamModel {
  enum class Kind : std::uint8_t { kHopping, kTumbling, kCumulative, kSession };
  enum class Measures : std::uint8_t { kSingleValue, kMergeable, kAll };

  Kind kind = Kind::kHopping;
  Measures measures = Measures::kSingleValue;
  int size = 40;  ///< Or the gap.
  int hop = 10;   ///< Or the step. It equals `size` in a tumbling stream.
  int lateness = 5;
  bool has_key_watermarks = false;
  bool is_right_closed = false;

  static StreamModel create_random(Random& random);
  /// One for each kind of window, storage and watermark.
  static std::vector<StreamModel> list_each_kind();

  /// Creates `log(time, value, key, tag, weight, is_heartbeat)`, `s`, `s_open` and the view.
  [[nodiscard]] std::string get_schema() const;
  /// Creates a trigger that inserts each row of `log` into the stream.
  [[nodiscard]] std::string get_feed_trigger() const;

  /// The leading columns of `log` that the stream has too.
  [[nodiscard]] std::string get_event_columns() const;
  [[nodiscard]] std::size_t get_event_column_count() const;

  /// `time` is positive, and `newest_time` is that of the events and heartbeats that affect its
  /// key.
  [[nodiscard]] bool is_late(std::int64_t time, std::int64_t newest_time) const;

  /// Requires that closed windows, open windows, buffered events and state are as expected.
  void check_stream(Database& db) const;
};

/// Inserts the events with the times from ?1 to ?2 into `log`.
constexpr const char* kLogEvents = R"(
    WITH RECURSIVE n(i) AS (SELECT ?1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
    INSERT INTO log(time, value, key, tag, weight)
    SELECT i, i * 7919 % 1013 / 7.0, 'k' || (i * i % 5), 'tag', i % 3 FROM n)";

}  // namespace hopper::test
