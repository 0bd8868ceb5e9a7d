#include "stream/window_cache.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "measure/sketch_format.h"

namespace hopper {
namespace {

// Smaller buffers are not worth the fixed cost of a checkpoint.
constexpr std::size_t kMinCheckpointSize = 32'000;
constexpr std::size_t kMinCheckpointRecordCount = 1000;

/// Each input was valid when it was inserted, so an invalid one is corruption.
void read_stored_operands(const StreamDefinition& definition, std::span<const Value> inputs,
                          std::span<Value> operands) {
  try {
    definition.read_operands(inputs, operands);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (definition.inputs[i].holds_sketches && !is_missing(inputs[i])) validate_sketch(inputs[i]);
    }
  } catch (const Error&) {
    require_intact_stream(false);
  }
}

}  // namespace

WindowCache::WindowCache(sqlite3* db, const StreamDefinition& definition, Timeline& timeline,
                         BufferTable& buffer)
    : definition_(definition),
      timeline_(timeline),
      buffer_(buffer),
      interrupt_(make_interrupt_checker(db)),
      windows_(definition, timeline, interrupt_),
      reader_(definition, timeline.get_axis()),
      operands_(definition.operands.size()) {}

bool WindowCache::read_new_chunks(Ticks closed_through) {
  windows_.set_watermark(closed_through);
  const Ticks min_time = definition_.expires_in_order()
                             ? timeline_.find_frontier(closed_through).previous_start
                             : -kFarFuture;
  bool may_have_gap = last_chunk_id_ > 0;
  bool has_gap = false;
  buffer_.read_chunks(last_chunk_id_, INT64_MAX, [&](std::int64_t id, Value chunk) {
    has_gap |= std::exchange(may_have_gap, false) && id - 1 != last_chunk_id_;
    if (!has_gap) apply_chunk(id, chunk, min_time);
  });
  if (!has_gap) windows_.skip_due_windows();
  return !has_gap;
}

void WindowCache::apply_chunk(std::int64_t id, Value chunk, Ticks min_time) {
  require_intact_stream(id < INT64_MAX / 2);
  Ticks newest_time = -kFarFuture;
  reader_.start_chunk(chunk);
  while (const Record* record = reader_.read_record()) {
    interrupt_.record_work(8);
    newest_time = std::max(newest_time, record->time);
    if (record->time < min_time) continue;
    std::span<const Value> operands = reader_.get_inputs();
    // A single value is stored as the number that was read.
    if (record->kind == Record::Kind::kEvent && !definition_.has_single_value) {
      read_stored_operands(definition_, operands, operands_);
      operands = operands_;
    }
    apply_new_record(*record, windows_.find_key(record->key), operands);
  }
  if (definition_.expires_in_order()) chunks_.push_back({id, newest_time});
  last_chunk_id_ = id;
}

void WindowCache::delete_chunks_before(Ticks time) {
  std::optional<std::int64_t> last_expired_id;
  bool had_events = false;
  for (; !chunks_.empty() && chunks_.front().newest_time < time; chunks_.pop_front()) {
    last_expired_id = chunks_.front().id;
    had_events |= chunks_.front().newest_time > -kFarFuture;
  }
  if (!last_expired_id || !had_events) return;
  if (chunks_.empty()) buffer_.append_chunk("");  // Keeps the next id from being reused.
  buffer_.delete_chunks_through(*last_expired_id);
}

bool WindowCache::needs_checkpoint() const {
  const std::size_t live_count = windows_.get_buffered_count() + windows_.get_key_count();
  if (!definition_.stores_partials) {
    return record_count_ > 2 * live_count + kMinCheckpointRecordCount;
  }
  return appended_size_ > snapshot_size_ + kMinCheckpointSize;
}

void WindowCache::write_checkpoint() {
  const std::int64_t last_old_id = last_chunk_id_;
  ++last_chunk_id_;  // The gap in the ids tells other connections to discard their caches.
  record_count_ = snapshot_size_ = appended_size_ = 0;
  ChunkWriter writer(definition_);
  const auto store_chunk = [&] {
    buffer_.append_chunk(writer.get_bytes(), ++last_chunk_id_);
    writer.clear();
  };
  const std::size_t chunk_size = buffer_.get_preferred_chunk_size();
  const auto write = [&](const Record& record) {
    if (writer.get_bytes().size() + ChunkWriter::get_max_size(record) > chunk_size) store_chunk();
    writer.append(record);
    count_record(record);
  };

  // Events are copied, because the cache has neither their order of arrival nor their exact inputs.
  if (!definition_.stores_partials) {
    buffer_.read_chunks(0, last_old_id, [&](std::int64_t /*id*/, Value chunk) {
      const OwnedValue copy(chunk);
      reader_.start_chunk(copy.view());
      while (const Record* record = reader_.read_record()) {
        interrupt_.record_work(8);
        if (record->kind != Record::Kind::kEvent || !windows_.is_buffered(*record)) continue;
        Record event = *record;
        event.key_watermark.reset();
        write(event);
      }
    });
  }
  buffer_.delete_chunks_through(last_old_id);
  windows_.write_snapshot(write);
  store_chunk();
  snapshot_size_ += std::exchange(appended_size_, 0);
}

}  // namespace hopper
