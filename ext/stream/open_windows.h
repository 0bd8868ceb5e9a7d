#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "stream/key_schedule.h"
#include "stream/timeline.h"

namespace hopper {

struct WindowRow {
  std::vector<Value> values;  ///< The columns of NAME_windows.
  Window bounds;
  bool has_events = false;
};

/// A stream's open windows, by key. It is a function of the records and the watermark alone: it
/// gives the same rows whether it closed the earlier windows itself or skipped them. After an
/// exception it must be discarded.
///
/// Where a method takes a `KeyState*` and a watermark, null stands for all keys.
class OpenWindows {
 public:
  /// All three outlive this.
  OpenWindows(const StreamDefinition& definition, Timeline& timeline, InterruptChecker& interrupt);

  /// Null if the key has no state. The result is valid until windows are closed or skipped.
  KeyState* find_key(std::string_view encoded_values) { return keys_.find_key(encoded_values); }

  /// `key` is the result of `find_key`, and `operands` are those of an event.
  void apply_record(const Record& record, KeyState* key, std::span<const Value> operands);

  /// Sets the watermark of all keys. Windows that it makes due must be closed or skipped next.
  void set_watermark(Ticks watermark) { watermark_ = watermark; }

  /// Drops the due windows without computing them, because they have been written before.
  void skip_due_windows();

  /// False if no window closes at `watermark`.
  [[nodiscard]] bool may_have_due_windows(const KeyState* key, Ticks watermark) const {
    return (key != nullptr ? key->due_at : keys_.get_first_queued_at()) <= watermark;
  }

  /// The number of events or partial results that closing through `watermark` would remove.
  std::int64_t count_expiring(KeyState* key, Ticks watermark);

  /// Moves the watermark. `close_next_window` must then be called until it returns null.
  void start_closing(KeyState* key, Ticks watermark);

  /// The next row by end, key and start, valid until the next call.
  const WindowRow* close_next_window();

  /// Whether an open window needs this event, which has been applied.
  bool is_buffered(const Record& event);

  /// Calls `write(record)` with all state except the events.
  void write_snapshot(const std::function<void(const Record&)>& write);

  /// The number of events or partial results.
  [[nodiscard]] std::size_t get_buffered_count() const { return buffered_count_; }
  [[nodiscard]] std::size_t get_key_count() const { return keys_.size(); }
  [[nodiscard]] std::size_t get_dictionary_size() const {
    return frame_measures_ ? frame_measures_->get_dictionary_size() : 0;
  }

  /// Frees most of the memory in a way that can be interrupted. The object is unusable afterwards.
  void free_keys() { keys_.free_keys(); }

 private:
  KeyState& add_key(std::string_view encoded_values);
  void add_to_series(KeyState& key, const Record& record, std::span<const Value> operands);
  static void note_expired_time(KeyState& key, Ticks time);
  void expire_before(KeyState& key, Ticks time);
  void advance_to_frontier(KeyState& key, Frontier frontier);
  void update_session_due(KeyState& key);
  void skip_key_windows(KeyState& key, Ticks watermark);
  void requeue_or_remove(KeyState& key);
  bool load_next_batch();
  bool compute_row(KeyState& key);
  void finish_window(KeyState& key);

  const StreamDefinition& definition_;
  Timeline& timeline_;
  const SessionRule* session_rule_;
  InterruptChecker& interrupt_;
  // Exactly one of the two is set.
  std::unique_ptr<FrameMeasures> frame_measures_;
  std::unique_ptr<SliceWorkspace> slice_workspace_;
  KeySchedule keys_;
  Ticks watermark_ = -kFarFuture;
  std::size_t buffered_count_ = 0;

  // While closing: the keys whose windows are due at `batch_due_at_`, in order.
  std::vector<KeyState*> batch_;
  std::size_t batch_index_ = 0;
  Ticks batch_due_at_ = 0;
  bool is_closing_all_keys_ = false;
  KeyState* row_key_ = nullptr;
  WindowRow row_;
  TimeFormatter start_formatter_;
  TimeFormatter end_formatter_;
};

}  // namespace hopper
