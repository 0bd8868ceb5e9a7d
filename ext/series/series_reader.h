#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "events/packed_value.h"
#include "events/time_codec.h"
#include "series/series_format.h"
#include "support/bytes.h"
#include "support/interrupt_checker.h"
#include "time/axis.h"
#include "time/calendar.h"
#include "window/window.h"

namespace hopper {

/// The encoded events of one key of a series.
struct SeriesKey {
  Value key;
  std::size_t event_count = 0;
  std::string_view events;
};

/// Unpacks a series one key at a time. Any corruption is an error.
class SeriesReader {
 public:
  /// A series with no keys.
  SeriesReader() = default;

  /// `series` is a blob that outlives the reader.
  explicit SeriesReader(Value series);

  /// An error unless `series` starts as a series of its length does.
  static void check_header(Value series) { [[maybe_unused]] const SeriesReader reader(series); }

  [[nodiscard]] SeriesTimes get_time_type() const { return times_; }

  /// Moves to the next key, if there is one.
  bool next_key();

  [[nodiscard]] const SeriesKey& get_current_key() const { return current_; }

  /// Calls `visit(time, value)` for the events of `key` in their input order. NULL is NaN.
  template <class Visit>
  void for_each_event(const SeriesKey& key, InterruptChecker& interrupt, Visit visit) const {
    ByteReader in(key.events, kCorruptionMessage);
    TimeCodec codec;
    interrupt.for_each(0, key.event_count, [&](std::size_t /*index*/) {
      const RawTime time = decode_time(codec, in);
      const auto value = in.fixed<double>();
      // Any other NaN would be a `PackedValue` with a tag.
      visit(time, std::isnan(value) ? kNullCell : value + 0.0);
    });
    in.require(in.done());
  }

  /// The same for the current key.
  template <class Visit>
  void for_each_event(InterruptChecker& interrupt, Visit visit) const {
    for_each_event(current_, interrupt, visit);
  }

  /// Calls `visit(time)` for the events of the remaining keys, until it returns false.
  template <class Visit>
  void visit_times(InterruptChecker& interrupt, const Visit& visit) const {
    for (SeriesReader reader = *this; reader.next_key();) {
      TimeCodec codec;
      for (ByteReader in(reader.current_.events, kCorruptionMessage); !in.done();
           in.fixed<double>()) {
        if (!visit(decode_time(codec, in))) return;
        interrupt.record_work(1);
      }
    }
  }

  /// The smallest window that contains the times of the remaining keys.
  [[nodiscard]] Window get_time_extent(const Axis& axis, InterruptChecker& interrupt) const;

 private:
  static constexpr const char* kCorruptionMessage =
      "the series is corrupt; pass the result of timeseries(time, value) unchanged";

  [[gnu::always_inline]] RawTime decode_time(TimeCodec& codec, ByteReader& in) const {
    const RawTime time = codec.decode(in);
    const bool is_text = times_ == SeriesTimes::kText;
    in.require(time.is_text() ? is_text && is_near_calendar(time.bits) : !is_text);
    return time;
  }

  ByteReader keys_;
  SeriesTimes times_ = SeriesTimes::kNone;
  bool has_key_ = false;
  SeriesKey current_;
};

}  // namespace hopper
