#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "query/bound_conditions.h"
#include "scan/hash_index.h"
#include "sqlite/error_translation.h"
#include "sqlite/virtual_table.h"
#include "stream/open_windows.h"
#include "support/arena.h"

namespace hopper {

/// One pass over a stream's buffered events or open windows.
class StreamRowReader {
 public:
  StreamRowReader() = default;
  StreamRowReader(const StreamRowReader&) = delete;
  StreamRowReader& operator=(const StreamRowReader&) = delete;
  virtual ~StreamRowReader() = default;

  /// Formats the times of the rows.
  [[nodiscard]] virtual const Axis& get_axis() const = 0;
  /// False while the type of the stream's times is not known.
  [[nodiscard]] virtual bool has_times() const = 0;

  /// The next row, valid until the next call; or null. Both bounds of an event are its time.
  virtual const WindowRow* read_row() = 0;
};

/// Its first scan takes rows straight from a reader. A second one, as on the inner side of a join,
/// stores them, and from then on finds a key or a range of starts by index.
class StreamCursor : public Cursor {
 public:
  explicit StreamCursor(sqlite3* db) : interrupt_(make_interrupt_checker(db)) {}

  void start_scan(int plan, const char* plan_text, Arguments arguments) final;
  bool next() final;
  [[nodiscard]] std::int64_t get_rowid() const final { return rowid_; }

 protected:
  [[nodiscard]] const Axis& get_axis() const { return reader_->get_axis(); }
  [[nodiscard]] const WindowRow& get_row() const { return *row_; }

 private:
  struct StoredRow {
    Window bounds;
    std::string_view encoded_values;
  };

  virtual std::unique_ptr<StreamRowReader> create_reader() = 0;

  void store_rows();
  bool select_by_key(std::size_t column_index, Value value);
  void select_by_start(Window starts);

  InterruptChecker interrupt_;
  std::unique_ptr<StreamRowReader> reader_;
  BoundConditions conditions_;
  bool is_empty_scan_ = false;
  const WindowRow* row_ = nullptr;
  std::int64_t rowid_ = 0;  // The row's position in the reader's order, from 1.

  bool has_stored_rows_ = false;
  Arena arena_;
  Buffer<StoredRow> stored_rows_;
  Buffer<std::uint32_t> indexes_by_start_;
  std::map<std::size_t, HashIndex> indexes_by_key_;
  Buffer<std::uint32_t> key_matches_;
  std::span<const std::uint32_t> candidates_;
  WindowRow decoded_row_;
};

}  // namespace hopper
