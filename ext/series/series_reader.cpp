#include "series/series_reader.h"

#include "events/key.h"
#include "support/error.h"

namespace hopper {

SeriesReader::SeriesReader(Value series) {
  if (series.type() != Value::Type::kBlob || !series.bytes().starts_with(kSeriesMagic)) {
    fail("{} is not a series; pass (SELECT timeseries(time, value) FROM ...)", describe(series));
  }
  keys_ = ByteReader(series.bytes().substr(kSeriesMagic.size()), kCorruptionMessage);
  if (const auto version = keys_.fixed<std::uint8_t>(); version != kSeriesVersion) {
    fail(
        "the series has format version {}, from another release of hopper; compute it again with "
        "timeseries(), and do not store it",
        version);
  }
  times_ = keys_.fixed<SeriesTimes>();
  keys_.require(times_ <= SeriesTimes::kText);
  keys_.require(keys_.fixed<std::uint64_t>() == series.bytes().size());
  keys_.fixed<std::uint64_t>();
}

bool SeriesReader::next_key() {
  if (keys_.done()) return false;
  const Value key = keys_.value();
  keys_.require(!has_key_ || std::is_lt(compare_keys(current_.key, key)));
  has_key_ = true;
  const UInt128 event_count = keys_.varint();
  const std::string_view events = keys_.bytes(keys_.varint());
  keys_.require(event_count <= events.size() / (1 + sizeof(double)));
  keys_.require(events.empty() || times_ != SeriesTimes::kNone);
  current_ = {key, static_cast<std::size_t>(event_count), events};
  return true;
}

Window SeriesReader::get_time_extent(const Axis& axis, InterruptChecker& interrupt) const {
  Window extent = kNoTimes;
  visit_times(interrupt, [&](RawTime raw_time) {
    const Ticks time = axis.read(raw_time);
    extent = extent.unite({time, time + 1});
    return true;
  });
  return extent;
}

}  // namespace hopper
