// Event sources whose keys and cells come from SQL values.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "arguments/number.h"
#include "events/event_log.h"
#include "events/event_source.h"
#include "scan/event_query.h"
#include "scan/event_request.h"
#include "scan/grouping.h"

namespace hopper {

/// An `EventQuery` with the collators that it needs.
struct PreparedEventQuery {
  PreparedEventQuery(sqlite3* db, EventQuery definition);

  EventQuery query;
  KeyOrder key_order;
  std::vector<std::unique_ptr<KeyOrder>> distinct_orders;  ///< By input; null for BINARY.
};

/// The groups and the dictionary that all parts of a source share.
class ScannedEvents : public EventSource {
 public:
  ScannedEvents(std::shared_ptr<PreparedEventQuery> prepared,
                std::vector<std::size_t> input_indexes, InterruptChecker& interrupt);

  [[nodiscard]] std::size_t get_key_count() const final { return sorted_groups_.size(); }
  [[nodiscard]] Value get_key_value(std::size_t key, std::size_t key_column) const final {
    return grouping_.get_key(sorted_groups_[key], key_column);
  }
  [[nodiscard]] const ValueDictionary& get_dictionary() const final { return dictionary_; }

  [[nodiscard]] std::span<const std::size_t> get_input_indexes() const { return input_indexes_; }
  [[nodiscard]] std::uint32_t get_group(std::size_t key) const { return sorted_groups_[key]; }
  [[nodiscard]] const Grouping& get_grouping() const { return grouping_; }
  Grouping& get_grouping() { return grouping_; }

  /// What `read_cell` needs of a `ScanInput`, which outlives it.
  struct Input {
    Input(const EventQuery& query, const EventRequest& request, std::size_t input_index)
        : type(query.inputs[input_index].type),
          is_unindexed(query.inputs[input_index].is_copy && !request.needs_indexed_copies),
          index(input_index),
          label(query.inputs[input_index].label) {}

    InputType type;
    bool is_unindexed;
    std::size_t index;
    std::string_view label;
  };

  /// The cell for a value of an input.
  [[gnu::always_inline]] double read_cell(const Input& input, Value value) {
    if (input.type == InputType::kNumber) return read_number(value, input.label).nearest_real();
    if (input.type == InputType::kPresence) return is_missing(value) ? kNullCell : 0.0;
    if (input.is_unindexed) return dictionary_.pack_copy(value, interrupt_).to_cell();
    if (input.type == InputType::kDistinctValue) {
      value = value.is_text() && distinct_groupings_[input.index]
                  ? get_representative(*distinct_groupings_[input.index], value)
                  : canonicalize_key(value);
    }
    return dictionary_.pack(value, interrupt_).to_cell();
  }

 protected:
  /// Makes the groups that exist now the source's keys.
  void sort_keys() { sorted_groups_ = grouping_.get_sorted_groups(); }

  /// Appends the events of `group`. The log has a cell for each of `get_input_indexes()`.
  void decode_log(const EventLog& log, std::uint32_t group, KeyEvents& events,
                  InterruptChecker& interrupt) const;

  static Window get_log_extent(const EventLog& log, const Axis& axis, InterruptChecker& interrupt);

 private:
  static Value get_representative(Grouping& grouping, Value text);

  std::shared_ptr<PreparedEventQuery> prepared_;
  std::vector<std::size_t> input_indexes_;
  InterruptChecker& interrupt_;
  Grouping grouping_;
  std::vector<std::uint32_t> sorted_groups_;
  ValueDictionary dictionary_;
  std::vector<std::unique_ptr<Grouping>> distinct_groupings_;
};

/// The result of one scan. Immutable once it has its log, so several cursors may share it.
class LiveEvents final : public ScannedEvents {
 public:
  using ScannedEvents::ScannedEvents;

  void set_log(EventLog log) {
    log_ = std::move(log);
    sort_keys();
  }
  [[nodiscard]] const EventLog& get_log() const { return log_; }

  Window get_time_extent(const Axis& axis, InterruptChecker& interrupt) override {
    return get_log_extent(log_, axis, interrupt);
  }
  [[nodiscard]] std::size_t get_max_event_count(std::size_t key) const override {
    return log_.get_event_count(get_group(key));
  }
  void decode_events(std::size_t key, KeyEvents& events,
                     InterruptChecker& interrupt) const override {
    decode_log(log_, get_group(key), events, interrupt);
  }

  /// Calls `visit` for each time until it returns false.
  void visit_times(const std::function<bool(RawTime)>& visit, InterruptChecker& interrupt) const;

 private:
  EventLog log_{0};
};

}  // namespace hopper
