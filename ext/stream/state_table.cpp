#include "stream/state_table.h"

#include <algorithm>

#include "stream/table_names.h"
#include "support/bytes.h"
#include "time/calendar.h"

namespace hopper {
namespace {

constexpr std::int64_t kStreamFormat = 2;
constexpr std::size_t kRequiredRowCount = std::to_underlying(StateRow::kLastRowid);
constexpr std::size_t kFirstOverrideRow = std::to_underlying(StateRow::kFirstOverride);

constexpr auto kStateRowNames = [] {
  std::array<std::string_view, kStateRowCount> names{
      "format",   "created",    "times",       "closed_through", "watermark",
      "buffered", "last_rowid", "adopted_end", "sketch_kinds",   "missing_columns"};
  std::ranges::copy(kMutableOptionNames, names.begin() + kFirstOverrideRow);
  return names;
}();

/// By `TimeType`; the first is stored as NULL.
constexpr std::array<std::string_view, 4> kTimeTypeNames{"", "undecided", "text", "numbers"};

bool parse_ticks(Value value, Ticks& ticks) {
  if (value.type() != Value::Type::kBlob) return false;
  ticks = ByteReader(value.bytes(), kCorruptStreamMessage).signed_varint();
  return ticks > -kFarFuture && ticks < kFarFuture;
}

bool parse_count(Value value, std::int64_t& count) {
  count = value.as_integer();
  return value.is_integer() && count >= 0;
}

bool parse_time_type(Value value, TimeType& type) {
  if (!value.is_text()) return value.is_null();
  const auto index = std::ranges::find(kTimeTypeNames, value.bytes()) - kTimeTypeNames.begin();
  type = static_cast<TimeType>(index);
  return index > 0 && index < std::ssize(kTimeTypeNames);
}

/// Sets the member of `state` that the row holds. False if the value is invalid.
bool parse_state_row(std::size_t row, Value value, StreamState& state) {
  switch (static_cast<StateRow>(row)) {
    case StateRow::kFormat:
      if (value.is_integer() && value.as_integer() > kStreamFormat) {
        fail("the stream has format {}, newer than this hopper's format {}; upgrade hopper",
             describe(value), kStreamFormat);
      }
      return value.is_integer() && value.as_integer() >= 1;
    case StateRow::kCreated:
      state.created.kind = RawTime::Kind::kInstant;
      return parse_count(value, state.created.bits) && state.created.bits < kEndSecond * kMillion;
    case StateRow::kTimes:
      return parse_time_type(value, state.time_type);
    case StateRow::kClosedThrough:
      return value.is_null() || parse_ticks(value, state.closed_through);
    case StateRow::kWatermark:
      state.watermark.assign(value);
      return true;
    case StateRow::kBuffered:
      return parse_count(value, state.buffered_count) && state.buffered_count < INT64_MAX;
    case StateRow::kLastRowid:
      return parse_count(value, state.last_rowid);
    case StateRow::kAdoptedEnd:
      return parse_ticks(value, state.adopted_end.emplace());
    case StateRow::kSketchKinds:
      if (value.is_text()) state.sketch_kinds = value.bytes();
      return value.is_text();
    case StateRow::kMissingColumns:
      state.has_missing_columns = value != Value::integer(0);
      return true;
    default:
      if (value.is_text()) state.overrides[row - kFirstOverrideRow] = value.bytes();
      return value.is_text();
  }
}

/// Nested statements bypass `trusted_schema`, so they must never reach a virtual table.
void require_ordinary_tables(sqlite3* db, const TableName& stream) {
  for (const auto suffix : {kStateSuffix, kBufferSuffix, kWindowsSuffix, kRejectsSuffix}) {
    const TableName table = get_stream_table_name(stream, suffix);
    const TableKind kind = get_table_kind(db, table);
    // The others may be missing until they are written to.
    if (kind == TableKind::kVirtual || (kind != TableKind::kOrdinary && suffix == kStateSuffix)) {
      fail("{} is not an ordinary table; drop the stream and create it again",
           quote_text(table.name));
    }
  }
}

}  // namespace

StateTable::StateTable(sqlite3* db, const TableName& stream)
    : db_(db), stream_(stream), table_(get_stream_table_name(stream, kStateSuffix)) {}

void StateTable::create(RawTime created) {
  Statement(db_, std::format("CREATE TABLE {}(name TEXT NOT NULL, value)", table_.sql())).run();
  write(StateRow::kFormat, Value::integer(kStreamFormat));
  write(StateRow::kCreated, Value::integer(created.bits));
  for (const StateRow row : {StateRow::kTimes, StateRow::kClosedThrough, StateRow::kWatermark}) {
    write(row, Value());
  }
  write(StateRow::kBuffered, Value::integer(0));
}

StreamState StateTable::read() {
  if (!reader_) {
    require_ordinary_tables(db_, stream_);
    reader_.emplace(db_, "SELECT rowid, name, value FROM " + table_.sql());
  }
  StreamState state;
  std::array<std::optional<std::int64_t>, kStateRowCount> rowids;
  bool is_valid = true;
  max_rowid_ = 0;
  reader_->query({}, [&](const Statement& row) {
    const std::int64_t rowid = row[0].as_integer();
    max_rowid_ = std::max(max_rowid_, rowid);
    const auto index = static_cast<std::size_t>(
        std::ranges::find(kStateRowNames, row[1], Value::text) - kStateRowNames.begin());
    if (index == kStateRowCount) return;
    is_valid &= parse_state_row(index, row[2], state) && !rowids[index];
    rowids[index] = rowid;
  });
  for (std::size_t i = 0; i < kStateRowCount; ++i) {
    is_valid &= rowids[i] || i >= kRequiredRowCount;
    if (std::exchange(rows_[i].rowid, rowids[i]) != rowids[i]) rows_[i].writer.reset();
  }
  require_intact_stream(
      is_valid && max_rowid_ < INT64_MAX / 2 &&
      (state.time_type != TimeType::kNone || state.closed_through == -kFarFuture));
  return state;
}

void StateTable::prepare_writer(StateRow row) {
  const std::size_t index = std::to_underlying(row);
  Row& target = rows_[index];
  if (!target.rowid) {
    // This is the whole migration from format 1, which is format 2 without the optional rows.
    if (index >= kRequiredRowCount) write(StateRow::kFormat, Value::integer(kStreamFormat));
    target.rowid = ++max_rowid_;
  }
  // REPLACE with a literal rowid is SQLite's fastest way to change one row.
  target.writer.emplace(
      db_, std::format("REPLACE INTO {}(rowid, name, value) VALUES ({}, '{}', ?1)", table_.sql(),
                       *target.rowid, kStateRowNames[index]));
}

void StateTable::write_ticks(StateRow row, Ticks ticks) {
  std::array<char, kMaxVarintSize> bytes{};
  write(row, Value::blob({bytes.data(), put_signed_varint(bytes.data(), ticks)}));
}

void StateTable::write_time_type(TimeType type) {
  write(StateRow::kTimes, Value::text(kTimeTypeNames[std::to_underlying(type)]));
}

void StateTable::write_override(std::size_t option_index, std::string_view value) {
  write(static_cast<StateRow>(kFirstOverrideRow + option_index), Value::text(value));
}

}  // namespace hopper
