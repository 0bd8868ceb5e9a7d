#pragma once

#include <cstddef>

#include "events/key_events.h"
#include "events/value_dictionary.h"
#include "support/interrupt_checker.h"
#include "support/value.h"
#include "time/axis.h"
#include "window/window.h"

namespace hopper {

/// The events that answer one request, by key. Keys are indexed in ascending order.
///
///   for (key = 0; key < source.get_key_count();)
///     for (end = source.load_keys(key, interrupt); key < end; ++key) source.decode_events(key, …);
///
/// Any number of threads may call the const methods, while no thread calls another.
class EventSource {
 public:
  EventSource() = default;
  EventSource(const EventSource&) = delete;
  EventSource& operator=(const EventSource&) = delete;
  virtual ~EventSource() = default;

  [[nodiscard]] virtual std::size_t get_key_count() const = 0;

  /// One of the values that make up the key.
  [[nodiscard]] virtual Value get_key_value(std::size_t key, std::size_t key_column) const = 0;

  /// Of the cells of all inputs.
  [[nodiscard]] virtual const ValueDictionary& get_dictionary() const = 0;

  /// The smallest window that contains the times of all keys.
  virtual Window get_time_extent(const Axis& axis, InterruptChecker& interrupt) = 0;

  /// Brings the keys from `first_key` to the result, exclusive, into memory in place of any others.
  /// It may use the connection.
  virtual std::size_t load_keys(std::size_t /*first_key*/, InterruptChecker& /*interrupt*/) {
    return get_key_count();
  }

  // These two require a loaded key.

  /// At least as many as `decode_events` appends.
  [[nodiscard]] virtual std::size_t get_max_event_count(std::size_t key) const = 0;

  /// Appends the key's events in source order.
  virtual void decode_events(std::size_t key, KeyEvents& events,
                             InterruptChecker& interrupt) const = 0;

  /// Replaces `events` with those of a loaded key, in time order.
  void read_key(std::size_t key, const Axis& axis, std::span<const std::size_t> input_indexes,
                KeyEvents& events, InterruptChecker& interrupt) const {
    events.reset(axis, input_indexes, get_max_event_count(key));
    decode_events(key, events, interrupt);
    events.finish(interrupt);
  }
};

}  // namespace hopper
