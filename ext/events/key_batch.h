#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "events/key_table.h"
#include "events/packed_key.h"
#include "support/value.h"

namespace hopper {

/// Routes rows to the logs of their keys.
///
/// With many keys, each row misses the cache four times: in the index, at the key, in the list of
/// logs and at the log's end. Row by row, each miss waits for the last; in a batch they overlap.
/// Few keys stay in the cache, so their rows bypass the batch.
///
/// A `Sink` has `get_key_table()`, `reserve_more(key_count)`, `find_key(PackedKey)`, which returns
/// an id, `prefetch(id)` and `append_row(id, row)`.
template <class Row>
class KeyBatch {
 public:
  /// The row to fill before `submit`. It may still hold an earlier row.
  Row& get_next_row() { return entries_.empty() ? direct_row_ : entries_[size_].row; }

  [[nodiscard]] bool is_queueing() const { return !entries_.empty(); }

  template <class Sink>
  [[gnu::always_inline]] void submit(Value key, Sink& sink) {
    if (!entries_.empty()) return enqueue(key, sink);
    sink.append_row(sink.find_key(PackedKey(key)), direct_row_);
    if (sink.get_key_table().size() >= kMinBatchedKeyCount) entries_.resize(kCapacity);
  }

  /// Passes the queued rows to `sink`, in order.
  template <class Sink>
  void flush(Sink& sink) {
    if (size_ == 0) return;
    sink.reserve_more(size_);
    for (std::size_t i = 0; i < size_; ++i) sink.get_key_table().prefetch(entries_[i].key);
    std::array<std::uint32_t, kCapacity> ids;
    for (std::size_t i = 0; i < size_; ++i) ids[i] = sink.find_key(entries_[i].key);
    for (std::size_t i = 0; i < size_; ++i) sink.prefetch(ids[i]);
    for (std::size_t i = 0; i < size_; ++i) sink.append_row(ids[i], entries_[i].row);
    size_ = 0;
  }

 private:
  static constexpr std::size_t kMinBatchedKeyCount = 2048;
  static constexpr std::size_t kCapacity = 128;

  struct Entry {
    PackedKey key;
    std::string long_key;
    Row row;
  };

  template <class Sink>
  void enqueue(Value key, Sink& sink) {
    Entry& entry = entries_[size_];
    entry.key = PackedKey(key);
    if (entry.key.is_long()) {
      entry.long_key.resize(entry.key.length());
      entry.key.move_bytes_to(entry.long_key.data());
    }
    if (++size_ == kCapacity) flush(sink);
  }

  Row direct_row_{};
  std::vector<Entry> entries_;
  std::size_t size_ = 0;
};

}  // namespace hopper
