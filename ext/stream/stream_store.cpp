#include "stream/stream_store.h"

#include "sqlite/recursion_guard.h"
#include "stream/table_names.h"

namespace hopper {

StreamStore::StreamStore(sqlite3* db, TableName name, const StreamDefinition& definition)
    : db_(db),
      name_(std::move(name)),
      definition_(definition),
      state_table_(db, name_),
      buffer_table_(db, name_),
      unflushed_(definition) {}

void StreamStore::read_state() {
  state_ = state_table_.read();
  if (state_.overrides != timeline_overrides_) {
    cache_.reset();
    timelines_ = {};
    timeline_ = nullptr;
    timeline_overrides_ = state_.overrides;
  }
  if (state_.time_type != TimeType::kNone) {
    timeline_ = &get_timeline(state_.time_type != TimeType::kNumbers);
  } else if (timeline_ == nullptr) {
    std::unique_ptr<Timeline> timeline = Timeline::create(definition_, state_);
    timeline_ = &get_timeline(timeline->get_axis().is_text());
  }
  stored_closed_through_ = state_.closed_through = timeline_->read_closed_through(state_);
  stored_last_rowid_ = state_.last_rowid;
  watermark_ = timeline_->read_stored_time(state_.watermark.view()).value_or(-kFarFuture);
  is_state_loaded_ = true;
}

Timeline& StreamStore::get_timeline(bool is_text) {
  std::unique_ptr<Timeline>& timeline = timelines_[is_text ? 1 : 0];
  if (!timeline) timeline = std::make_unique<Timeline>(definition_, state_, is_text);
  return *timeline;
}

void StreamStore::update_cache(Timeline& timeline) {
  flush();
  is_cache_current_ = false;
  const bool is_reusable = cache_ && !is_cache_stale_ && &cache_->get_timeline() == &timeline &&
                           !cache_->has_oversized_dictionary();
  const std::int64_t last_chunk_id = is_reusable ? cache_->get_last_chunk_id() : -1;
  is_cache_stale_ = true;  // Until it is complete, in case of an exception.
  if (!is_reusable || !cache_->read_new_chunks(state_.closed_through)) replace_cache(timeline);
  is_cache_stale_ = false;
  has_cache_changed_ |= cache_->get_last_chunk_id() != last_chunk_id;
  // Where events expire in order, new ones reach the cache only through the table.
  is_cache_current_ = !definition_.expires_in_order();
}

void StreamStore::replace_cache(Timeline& timeline) {
  if (cache_) cache_->get_windows().free_keys();
  cache_ = std::make_unique<WindowCache>(db_, definition_, timeline, buffer_table_);
  require_intact_stream(cache_->read_new_chunks(state_.closed_through));
}

void StreamStore::reserve_record(const Record& record) {
  const std::size_t size = ChunkWriter::get_max_size(record);
  if (unflushed_.get_bytes().size() + size <= buffer_table_.get_preferred_chunk_size()) return;
  if (size > buffer_table_.get_max_chunk_size()) {
    throw SqliteError(SQLITE_TOOBIG,
                      std::format("the event is too big: its keys and inputs take {} bytes, and "
                                  "SQLite's length limit allows {}; shorten them",
                                  size, buffer_table_.get_max_chunk_size()));
  }
  flush();
}

void StreamStore::append_record(const Record& record, KeyState* key,
                                std::span<const Value> operands) {
  if (!definition_.expires_in_order()) {
    has_cache_changed_ = true;
    try {
      cache_->apply_new_record(record, key, operands);
    } catch (...) {
      invalidate_cache();
      throw;
    }
  }
  unflushed_.append(record);
}

void StreamStore::write_checkpoint() {
  has_cache_changed_ = true;
  try {
    run_atomically([this] { cache_->write_checkpoint(); });
  } catch (...) {
    invalidate_cache();
    throw;
  }
}

void StreamStore::write_time_type(TimeType type) {
  Timeline& timeline = get_timeline(type != TimeType::kNumbers);
  state_table_.write_time_type(type);
  state_.time_type = type;
  timeline_ = &timeline;
  if (watermark_ > -kFarFuture) write_watermark(timeline.get_axis(), watermark_);
}

void StreamStore::write_watermark(const Axis& axis, Ticks watermark) {
  state_table_.write(StateRow::kWatermark, axis.write(watermark, watermark_formatter_));
  watermark_ = watermark;
}

void StreamStore::write_sketch_kinds(const std::string& kinds) {
  state_table_.write(StateRow::kSketchKinds, Value::text(kinds));
  state_.sketch_kinds = kinds;
}

void StreamStore::write_override(std::size_t option_index, std::string_view value) {
  flush();
  state_table_.write_override(option_index, value);
  invalidate_state();
}

void StreamStore::clear_missing_columns() {
  state_table_.write(StateRow::kMissingColumns, Value::integer(0));
  state_.has_missing_columns = false;
}

void StreamStore::flush() {
  if (!needs_flush()) return;
  const RecursionGuard guard(is_flushing_,
                             "a trigger on the stream's own tables leads back to it; drop it");
  if (state_.closed_through != stored_closed_through_) {
    state_table_.write_ticks(StateRow::kClosedThrough, state_.closed_through);
    stored_closed_through_ = state_.closed_through;
  }
  if (state_.last_rowid != stored_last_rowid_) {
    state_table_.write(StateRow::kLastRowid, Value::integer(state_.last_rowid));
    stored_last_rowid_ = state_.last_rowid;
  }
  if (unflushed_.get_bytes().empty()) return;
  note_own_chunk(buffer_table_.append_chunk(unflushed_.get_bytes()));
  unflushed_.clear();
}

void StreamStore::flush_preserving_change_count() {
  if (!needs_flush()) return;
  const int change_count = sqlite3_changes(db_);
  flush();
  if (sqlite3_changes(db_) == change_count) return;
  note_own_chunk(buffer_table_.restore_change_count(change_count));
}

void StreamStore::note_own_chunk(std::int64_t id) {
  if (is_cache_current_) cache_->note_stored_chunk(id);
}

void StreamStore::run_atomically(const std::function<void()>& work) {
  flush();
  if (!transaction_) {
    transaction_.emplace(db_, get_stream_table_name(name_, kStateSuffix).sql(), "name");
  }
  try {
    transaction_->run(work);
  } catch (...) {
    invalidate_state();
    throw;
  }
}

void StreamStore::invalidate_state() noexcept {
  is_state_loaded_ = false;
  is_cache_current_ = false;
  unflushed_.clear();
}

}  // namespace hopper
