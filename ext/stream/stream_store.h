#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "sqlite/statement_transaction.h"
#include "stream/state_table.h"
#include "stream/window_cache.h"

namespace hopper {

/// One connection's access to a stream's shadow tables. The tables are authoritative; this caches
/// them, and defers writes that users cannot see until `flush`, which must precede every commit,
/// savepoint and read by another object.
class StreamStore {
 public:
  /// Reads nothing, so that even a corrupt stream can be dropped. `definition` outlives the store.
  StreamStore(sqlite3* db, TableName name, const StreamDefinition& definition);

  /// Reads the state unless it is cached. The methods below require that.
  void load_state() {
    if (!is_state_loaded_) read_state();
  }

  Timeline& load_timeline() {
    load_state();
    return *timeline_;
  }

  [[nodiscard]] const StreamState& get_state() const { return state_; }
  /// The highest watermark of any key.
  [[nodiscard]] Ticks get_watermark() const { return watermark_; }

  /// For the stream's type of times, or a provisional one.
  Timeline& get_timeline() { return *timeline_; }
  Timeline& get_timeline(bool is_text);

  /// The cache, with all records applied.
  WindowCache& get_cache(Timeline& timeline) {
    if (!is_cache_current_ || &timeline != &cache_->get_timeline() ||
        cache_->has_oversized_dictionary()) {
      update_cache(timeline);
    }
    return *cache_;
  }

  /// Makes `append_record` unable to fail for lack of space in the chunk.
  void reserve_record(const Record& record);
  /// Unless events expire in order, this follows `get_cache` and also applies the record to it.
  void append_record(const Record& record, KeyState* key, std::span<const Value> operands);
  /// For a record whose effect the cache has already.
  void append_applied_record(const Record& record) { unflushed_.append(record); }

  /// Follows `get_cache`.
  void write_checkpoint();

  // These are written at once.
  void write_time_type(TimeType type);
  void write_buffered_count(std::int64_t count) {
    if (count != state_.buffered_count)
      state_table_.write(StateRow::kBuffered, Value::integer(count));
    state_.buffered_count = count;
  }
  void raise_watermark(const Axis& axis, Ticks watermark) {
    if (watermark > watermark_) write_watermark(axis, watermark);
  }
  void write_sketch_kinds(const std::string& kinds);
  void write_override(std::size_t option_index, std::string_view value);
  void clear_missing_columns();

  // These are written by `flush`.
  void set_closed_through(Ticks watermark) { state_.closed_through = watermark; }
  void set_last_rowid(std::int64_t rowid) { state_.last_rowid = rowid; }

  [[nodiscard]] bool needs_flush() const {
    return is_state_loaded_ &&
           (!unflushed_.get_bytes().empty() || state_.closed_through != stored_closed_through_ ||
            state_.last_rowid != stored_last_rowid_);
  }
  void flush();
  /// The same for use outside an insert into the stream: it leaves `changes()` as it is.
  void flush_preserving_change_count();

  /// Flushes, and runs `work` so that a failure undoes its writes and its changes to the state.
  void run_atomically(const std::function<void()>& work);

  /// The state will be read again, and what has not been flushed is lost.
  void invalidate_state() noexcept;
  /// The open windows will be built again from the tables.
  void invalidate_cache() noexcept {
    is_cache_stale_ = true;
    is_cache_current_ = false;
  }

  void mark_cache_changed() noexcept { has_cache_changed_ = true; }
  /// Whether the cache has changed since the last call, so that a rollback would invalidate it.
  bool take_cache_changed() noexcept { return std::exchange(has_cache_changed_, false); }

  BufferTable& get_buffer_table() { return buffer_table_; }

 private:
  void read_state();
  void update_cache(Timeline& timeline);
  void replace_cache(Timeline& timeline);
  void write_watermark(const Axis& axis, Ticks watermark);
  void note_own_chunk(std::int64_t id);

  sqlite3* db_;
  TableName name_;
  const StreamDefinition& definition_;
  StateTable state_table_;
  BufferTable buffer_table_;
  std::optional<StatementTransaction> transaction_;

  bool is_state_loaded_ = false;
  StreamState state_;
  Ticks watermark_ = -kFarFuture;
  Ticks stored_closed_through_ = -kFarFuture;
  std::int64_t stored_last_rowid_ = 0;
  TimeFormatter watermark_formatter_;
  ChunkWriter unflushed_;
  bool is_flushing_ = false;

  std::array<std::unique_ptr<Timeline>, 2> timelines_;  // For numbers and for text.
  OptionOverrides timeline_overrides_;
  Timeline* timeline_ = nullptr;

  std::unique_ptr<WindowCache> cache_;
  bool is_cache_current_ = false;
  bool is_cache_stale_ = false;
  bool has_cache_changed_ = false;
};

}  // namespace hopper
