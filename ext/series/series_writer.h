#pragma once

#include <array>
#include <cstdint>

#include "events/event_log.h"
#include "events/event_time.h"
#include "events/key_batch.h"
#include "events/key_table.h"
#include "series/series_format.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Packs events, in any order, into a series.
class SeriesWriter {
 public:
  struct Event {
    EventTime time;
    std::array<double, 1> value{};  ///< NaN for NULL.
  };

  explicit SeriesWriter(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  /// The event to fill before `add_event`. It may still hold an earlier one.
  Event& get_next_event() { return batch_.get_next_row(); }

  /// The series lists the key from now on, even if the event has no time.
  [[gnu::always_inline]] void add_event(Value key) { batch_.submit(key, *this); }

  /// The same for the first key that was added, if it is the only one.
  [[gnu::always_inline]] void add_event_to_first_key() { append_row(0, get_next_event()); }

  /// A lower bound on the length of the blob.
  [[nodiscard]] std::size_t get_min_encoded_size() const {
    return kSeriesHeaderSize + keys_size_ + log_.get_byte_count();
  }

  /// Ends the input, and returns an upper bound on the length of the blob.
  std::size_t finish();

  /// Writes the blob at `out`, and returns its length.
  std::size_t write(char* out) const;

 private:
  friend class KeyBatch<Event>;

  [[nodiscard]] const KeyTable& get_key_table() const { return keys_; }
  void reserve_more(std::size_t key_count);
  void prefetch(std::uint32_t key) const { log_.prefetch(key); }

  [[gnu::always_inline]] std::uint32_t find_key(const PackedKey& key) {
    const std::uint32_t id = keys_.intern(key);
    if (id == log_.get_key_id_limit()) add_key(id);
    return id;
  }

  [[gnu::always_inline]] void append_row(std::uint32_t key, const Event& event) {
    if (event.time.is_present) log_.append(key, event.time.value, event.value);
  }

  void add_key(std::uint32_t id);

  InterruptChecker& interrupt_;
  KeyTable keys_;
  EventLog log_{1};
  KeyBatch<Event> batch_;
  std::size_t keys_size_ = 0;
};

}  // namespace hopper
