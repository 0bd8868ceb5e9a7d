#pragma once

#include "events/event_source.h"
#include "series/series_reader.h"
#include "support/buffer.h"

namespace hopper {

/// A series as an event source with one key column and one input.
class SeriesEvents final : public EventSource {
 public:
  /// Copies `series`, which is a valid argument of `SeriesReader` or NULL.
  SeriesEvents(Value series, InterruptChecker& interrupt);

  [[nodiscard]] Value get_series() const;
  [[nodiscard]] const SeriesReader& get_reader() const { return reader_; }

  [[nodiscard]] std::size_t get_key_count() const override { return keys_.size(); }
  [[nodiscard]] Value get_key_value(std::size_t key, std::size_t /*key_column*/) const override {
    return keys_[key].key;
  }
  [[nodiscard]] const ValueDictionary& get_dictionary() const override { return dictionary_; }
  Window get_time_extent(const Axis& axis, InterruptChecker& interrupt) override;
  [[nodiscard]] std::size_t get_max_event_count(std::size_t key) const override {
    return keys_[key].event_count;
  }
  void decode_events(std::size_t key, KeyEvents& events,
                     InterruptChecker& interrupt) const override;

 private:
  Buffer<char> bytes_;
  SeriesReader reader_;
  Buffer<SeriesKey> keys_;
  ValueDictionary dictionary_;  // Empty: all cells are numbers.
};

}  // namespace hopper
