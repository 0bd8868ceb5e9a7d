#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "events/packed_key.h"
#include "stream/event_series.h"
#include "stream/record.h"
#include "stream/slice_series.h"
#include "window/window.h"

namespace hopper {

using KeySeries = std::variant<EventSeries, SliceSeries>;

struct KeyState {
  explicit KeyState(KeySeries empty_series) : series(std::move(empty_series)) {}

  /// Its values as they were first inserted.
  [[nodiscard]] std::string_view get_encoded_values() const {
    return original.empty() ? identity : original;
  }

  std::string identity;  ///< Its encoded values, with each whole REAL as an INTEGER.
  /// The watermark at which its next row is due; for a session, a lower bound on that.
  Ticks due_at = kFarFuture;
  Ticks watermark = -kFarFuture;  ///< Under `watermark_scope=key`.
  Ticks queued_at = kFarFuture;
  KeySeries series;
  WindowIndex due_window = 0;
  Ticks newest_expired_time = -kFarFuture;
  std::uint64_t queue_ticket = 0;
  std::string original;  ///< Empty if it equals `identity`.
};

/// The keys of a stream, indexed by value and queued by watermark. Closing a window therefore costs
/// nothing for keys that have no row in it.
class KeySchedule {
 public:
  KeySchedule(std::size_t key_column_count, InterruptChecker& interrupt)
      : interrupt_(interrupt), values_(key_column_count) {}

  [[nodiscard]] std::size_t size() const { return index_.size(); }

  /// Null if there is none. A key's address does not change.
  KeyState* find_key(std::string_view encoded_values);
  KeyState& add_key(std::string_view encoded_values, KeySeries series);
  void remove_key(KeyState& key);

  /// Frees the keys ahead of destruction: with millions, that takes long enough to be interrupted.
  void free_keys();

  /// Ensures that the key is queued at `watermark` or earlier.
  void enqueue(KeyState& key, Ticks watermark) {
    if (watermark < key.queued_at) push_entry(key, watermark);
  }

  /// No key is queued before this.
  [[nodiscard]] Ticks get_first_queued_at() const {
    return heap_.empty() ? kFarFuture : heap_.front().watermark;
  }

  /// Replaces `keys` with those queued at `get_first_queued_at()`, and dequeues them.
  void dequeue_first(std::vector<KeyState*>& keys);

  /// Sorts as ORDER BY does under BINARY collation.
  void sort_keys(std::vector<KeyState*>& keys);

  template <class Visit>
  void visit_keys(Visit visit) {
    for (KeyState& key : keys_) {
      interrupt_.record_work(8);
      if (key.queued_at < kFarFuture) visit(key);
    }
  }

  /// Visits the keys queued at `watermark` or earlier, in any order.
  template <class Visit>
  void visit_queued_through(Ticks watermark, const Visit& visit, std::size_t heap_index = 0) {
    if (heap_index >= heap_.size() || heap_[heap_index].watermark > watermark) return;
    interrupt_.record_work(8);
    if (heap_[heap_index].is_current()) visit(*heap_[heap_index].key);
    visit_queued_through(watermark, visit, 2 * heap_index + 1);
    visit_queued_through(watermark, visit, 2 * heap_index + 2);
  }

 private:
  /// Requeueing or removing a key leaves its former entry in the heap, with an outdated ticket.
  struct Entry {
    Ticks watermark;
    std::uint64_t ticket;
    KeyState* key;

    [[nodiscard]] bool is_current() const { return key->queue_ticket == ticket; }
    bool operator>(const Entry& other) const {
      return watermark != other.watermark ? watermark > other.watermark : ticket > other.ticket;
    }
  };

  struct IdentityHash {
    using is_avalanching = void;
    std::size_t operator()(const PackedKey& key) const {
      return static_cast<std::size_t>(key.hash());
    }
  };

  std::string_view get_identity(std::string_view encoded_values);
  void push_entry(KeyState& key, Ticks watermark);

  InterruptChecker& interrupt_;
  std::deque<KeyState> keys_;
  std::vector<KeyState*> unused_keys_;
  // A short identity lies inside its `PackedKey`, so a lookup touches no other memory.
  boost::unordered_flat_map<PackedKey, KeyState*, IdentityHash> index_;
  Buffer<Entry> heap_;
  std::uint64_t last_ticket_ = 0;
  std::vector<Value> values_;
  ValueEncoder encoder_;
};

}  // namespace hopper
