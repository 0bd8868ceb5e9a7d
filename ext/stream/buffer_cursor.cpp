#include "stream/buffer_cursor.h"

#include <optional>

#include "stream/stream_cursor.h"
#include "stream/stream_store.h"

namespace hopper {
namespace {

class BufferedEventReader final : public StreamRowReader {
 public:
  BufferedEventReader(sqlite3* db, const TableName& stream, const StreamDefinition& definition)
      : definition_(definition),
        store_(db, stream, definition),
        timeline_(store_.load_timeline()),
        axis_(timeline_.get_time_settings(), timeline_.get_axis().is_text()),
        interrupt_(make_interrupt_checker(db)),
        records_(definition, timeline_.get_axis()),
        keys_(definition.key_names.size()) {
    row_.values.resize(definition.column_names.size());
    if (definition.stores_partials) return;
    if (definition.expires_in_order()) {
      buffered_from_ = timeline_.find_frontier(store_.get_state().closed_through).buffered_from;
    } else {
      windows_ = &store_.get_cache(timeline_).get_windows();
    }
    chunks_ = store_.get_buffer_table().select_chunks();
  }

  [[nodiscard]] const Axis& get_axis() const override { return axis_; }
  [[nodiscard]] bool has_times() const override { return store_.get_state().has_time_type(); }

  const WindowRow* read_row() override {
    while (const Record* record = read_record()) {
      interrupt_.record_work(4);
      if (record->kind != Record::Kind::kEvent || record->time < buffered_from_) continue;
      if (windows_ != nullptr && !windows_->is_buffered(*record)) continue;
      row_.bounds = {record->time, record->time};
      decode_values(record->key, keys_);
      for (std::size_t i = 0; i < keys_.size(); ++i) {
        row_.values[definition_.key_column_indexes[i]] = keys_[i];
      }
      for (std::size_t i = 0; i < definition_.inputs.size(); ++i) {
        row_.values[definition_.inputs[i].column_index] = records_.get_inputs()[i];
      }
      return &row_;
    }
    return nullptr;
  }

 private:
  const Record* read_record() {
    while (chunks_) {
      if (const Record* record = records_.read_record()) return record;
      if (!chunks_->step()) break;
      chunk_.assign((*chunks_)[0]);
      records_.start_chunk(chunk_.view());
    }
    return nullptr;
  }

  const StreamDefinition& definition_;
  StreamStore store_;  // Its own: a trigger may read while the writer's cache is closing windows.
  Timeline& timeline_;
  Axis axis_;  // Unlike the grid's, it never formats a time as a plain date.
  InterruptChecker interrupt_;
  Ticks buffered_from_ = -kFarFuture;
  OpenWindows* windows_ = nullptr;
  std::optional<Statement> chunks_;
  OwnedValue chunk_;
  ChunkReader records_;
  std::vector<Value> keys_;
  WindowRow row_;
};

class BufferCursor final : public StreamCursor {
 public:
  BufferCursor(sqlite3* db, TableName stream, const StreamDefinition& definition)
      : StreamCursor(db), db_(db), stream_(std::move(stream)), definition_(definition) {}

  Value get_column(std::size_t index) override {
    if (index == 0) return get_axis().write(get_row().bounds.start, formatter_);
    return index < definition_.column_names.size() ? get_row().values[index] : Value();
  }

 private:
  std::unique_ptr<StreamRowReader> create_reader() override {
    return std::make_unique<BufferedEventReader>(db_, stream_, definition_);
  }

  sqlite3* db_;
  TableName stream_;
  const StreamDefinition& definition_;
  TimeFormatter formatter_;
};

}  // namespace

std::unique_ptr<Cursor> open_buffer_cursor(sqlite3* db, const TableName& stream,
                                           const StreamDefinition& definition) {
  return std::make_unique<BufferCursor>(db, stream, definition);
}

}  // namespace hopper
