#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "stream/buffer_table.h"
#include "stream/open_windows.h"

namespace hopper {

/// The open windows as NAME_buffer describes them. It reads each chunk once, whichever connection
/// wrote it, and removes from the table what no window needs. After an exception, or a rollback of
/// what it has read or applied, it must be discarded.
class WindowCache {
 public:
  /// All arguments outlive the cache.
  WindowCache(sqlite3* db, const StreamDefinition& definition, Timeline& timeline,
              BufferTable& buffer);

  OpenWindows& get_windows() { return windows_; }
  [[nodiscard]] const Timeline& get_timeline() const { return timeline_; }
  [[nodiscard]] std::int64_t get_last_chunk_id() const { return last_chunk_id_; }

  /// Applies the new chunks, and skips the windows closed through `closed_through`. False if some
  /// were deleted before it read them; the cache must then be replaced.
  [[nodiscard]] bool read_new_chunks(Ticks closed_through);

  /// Applies a record that will be stored in the next chunk.
  void apply_new_record(const Record& record, KeyState* key, std::span<const Value> operands) {
    count_record(record);
    windows_.apply_record(record, key, operands);
  }

  /// The chunk with this id holds only records that have been applied.
  void note_stored_chunk(std::int64_t id) { last_chunk_id_ = id; }

  /// Whether most of the dictionary belongs to expired events, which only a new cache frees.
  [[nodiscard]] bool has_oversized_dictionary() const {
    constexpr std::size_t kMinDictionarySize = 65'536;
    return windows_.get_dictionary_size() >
           kMinDictionarySize + 2 * windows_.get_buffered_count() * operands_.size();
  }

  /// Where events expire in order: deletes the leading chunks that end before `time`.
  void delete_chunks_before(Ticks time);

  /// Elsewhere: whether the buffer has about twice the size that a checkpoint would leave.
  [[nodiscard]] bool needs_checkpoint() const;

  /// Replaces all chunks, which have been stored and applied, with the state of the open windows.
  void write_checkpoint();

 private:
  struct ChunkSummary {
    std::int64_t id;
    Ticks newest_time;
  };

  void count_record(const Record& record) {
    constexpr std::size_t kTypicalHeaderSize = 6;
    const std::size_t size = kTypicalHeaderSize + record.key.size() + record.payload.size();
    (record.kind == Record::Kind::kEvent || record.kind == Record::Kind::kWatermark
         ? appended_size_
         : snapshot_size_) += size;
    ++record_count_;
  }

  void apply_chunk(std::int64_t id, Value chunk, Ticks min_time);

  const StreamDefinition& definition_;
  Timeline& timeline_;
  BufferTable& buffer_;
  InterruptChecker interrupt_;
  OpenWindows windows_;
  ChunkReader reader_;
  std::vector<Value> operands_;
  std::int64_t last_chunk_id_ = 0;
  std::deque<ChunkSummary> chunks_;  // Only where events expire in order.
  std::size_t record_count_ = 0;
  std::size_t snapshot_size_ = 0;
  std::size_t appended_size_ = 0;
};

}  // namespace hopper
