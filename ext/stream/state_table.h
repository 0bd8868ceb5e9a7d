#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "sqlite/names.h"
#include "sqlite/statement.h"
#include "stream/stream_state.h"

namespace hopper {

enum class StateRow : std::uint8_t {
  kFormat,
  kCreated,
  kTimes,
  kClosedThrough,
  kWatermark,
  kBuffered,
  // Format 2 adds the rest, each of which is absent until it is first written.
  kLastRowid,
  kAdoptedEnd,
  kSketchKinds,
  kMissingColumns,
  kFirstOverride,  ///< One for each of `kMutableOptionNames`.
};

constexpr std::size_t kStateRowCount =
    std::to_underlying(StateRow::kFirstOverride) + kMutableOptionNames.size();

/// The SQL on NAME_state. Writes require a `create` or a `read` in the same transaction.
class StateTable {
 public:
  StateTable(sqlite3* db, const TableName& stream);

  void create(RawTime created);

  /// An error for a newer format, and for corruption.
  StreamState read();

  /// Runs for each event, so it is inlined.
  [[gnu::always_inline]] void write(StateRow row, Value value) {
    Row& target = rows_[std::to_underlying(row)];
    if (!target.rowid || !target.writer) prepare_writer(row);
    target.writer->write(value);  // NOLINT(bugprone-unchecked-optional-access): just prepared.
  }

  void write_ticks(StateRow row, Ticks ticks);
  void write_time_type(TimeType type);
  void write_override(std::size_t option_index, std::string_view value);

 private:
  struct Row {
    std::optional<std::int64_t> rowid;  ///< As last read: VACUUM may change it.
    std::optional<Statement> writer;    ///< For that rowid.
  };

  void prepare_writer(StateRow row);

  sqlite3* db_;
  TableName stream_;
  TableName table_;
  std::optional<Statement> reader_;
  std::array<Row, kStateRowCount> rows_;
  std::int64_t max_rowid_ = 0;
};

}  // namespace hopper
