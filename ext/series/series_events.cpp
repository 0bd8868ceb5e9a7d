#include "series/series_events.h"

#include <algorithm>

namespace hopper {

SeriesEvents::SeriesEvents(Value series, InterruptChecker& interrupt) {
  if (series.is_null()) return;
  const std::string_view source = series.bytes();
  bytes_.resize(source.size());
  interrupt.for_each_slice(0, (source.size() + 7) / 8, [&](std::size_t first, std::size_t last) {
    std::ranges::copy(source.substr(8 * first, 8 * (last - first)), &bytes_[8 * first]);
  });
  reader_ = SeriesReader(get_series());
  for (SeriesReader reader = reader_; reader.next_key();) {
    reserve_more(keys_, 1, interrupt);
    keys_.push_back(reader.get_current_key());
    interrupt.record_work(8);
  }
}

Value SeriesEvents::get_series() const {
  return bytes_.empty() ? Value() : Value::blob({bytes_.data(), bytes_.size()});
}

Window SeriesEvents::get_time_extent(const Axis& axis, InterruptChecker& interrupt) {
  return reader_.get_time_extent(axis, interrupt);
}

void SeriesEvents::decode_events(std::size_t key, KeyEvents& events,
                                 InterruptChecker& interrupt) const {
  std::size_t index = events.append(keys_[key].event_count);
  double* cells = events.get_input_indexes().empty() ? nullptr : events.get_cells(0);
  reader_.for_each_event(keys_[key], interrupt, [&](RawTime time, double value) {
    events.set_time(index, time);
    if (cells != nullptr) cells[index] = value;
    ++index;
  });
}

}  // namespace hopper
