#include "stream/stream_schema.h"

#include <algorithm>
#include <optional>

#include "arguments/times.h"
#include "sqlite/statement.h"
#include "stream/buffer_table.h"
#include "stream/state_table.h"
#include "stream/table_names.h"
#include "stream/timeline.h"

namespace hopper {
namespace {

std::vector<ColumnDeclaration> list_missing_columns(sqlite3* db, const TableName& table,
                                                    std::vector<ColumnDeclaration> columns) {
  std::erase_if(columns, [&](const ColumnDeclaration& column) {
    return has_table_column(db, table, column.name);
  });
  return columns;
}

/// Returns whether an adopted table lacks some of `columns`.
bool create_or_adopt_table(sqlite3* db, const TableName& table,
                           const std::vector<ColumnDeclaration>& columns,
                           const std::array<std::string_view, 2>& required_names) {
  if (get_table_kind(db, table) == TableKind::kMissing) {
    Statement(db, std::format("CREATE TABLE {}({})", table.sql(), format_column_list(columns)))
        .run();
    return false;
  }
  for (const std::string_view name : required_names) {
    if (has_table_column(db, table, name)) continue;
    fail("{} exists, but is not a table with the columns {} and {}; rename or drop it",
         quote_text(table.name), required_names[0], required_names[1]);
  }
  return !list_missing_columns(db, table, columns).empty();
}

struct AdoptedWindow {
  std::unique_ptr<Timeline> timeline;  ///< Null if the table has no windows.
  Window bounds{-kFarFuture, -kFarFuture};
};

AdoptedWindow find_last_window(sqlite3* db, const TableName& table,
                               const StreamDefinition& definition, const StreamState& state) {
  AdoptedWindow last;
  Statement(db, "SELECT w.window_start, w.window_end FROM " + table.sql() + " AS w")
      .query({}, [&](const Statement& row) {
        const std::optional<RawTime> raw_end = read_time(row[1]);
        if (!raw_end) return;
        if (!last.timeline) {
          last.timeline = std::make_unique<Timeline>(definition, state, raw_end->is_text());
        }
        const Axis& axis = last.timeline->get_axis();
        if (axis.is_text() != raw_end->is_text()) fail_mixed_times(*raw_end);
        const Ticks end = axis.read_result(*raw_end);
        if (end <= last.bounds.end) return;
        last.bounds = {last.timeline->read_stored_time(row[0]).value_or(-kFarFuture), end};
      });
  return last;
}

bool has_longer_windows(const Grid& grid, Window previous) {
  // The window nearest to the previous one, because months and local days vary in length.
  const Window nearest = grid.get_window(grid.find_next_existing(
      grid.find_first_ending_after(previous.end - 1 + grid.get_event_offset())));
  return nearest.end - nearest.start > previous.end - previous.start;
}

/// The windows that an earlier stream of this name has left count as closed.
void adopt_windows(const AdoptedWindow& last, const StreamDefinition& definition,
                   StateTable& state_table) {
  const Timeline& timeline = *last.timeline;
  const Grid* grid = timeline.get_grid();
  state_table.write_time_type(timeline.get_axis().is_text() ? TimeType::kText : TimeType::kNumbers);
  state_table.write_ticks(StateRow::kClosedThrough,
                          last.bounds.end + (grid != nullptr ? grid->get_event_offset() : 1));
  if (grid != nullptr && !definition.parse_options().get_value("from") &&
      has_longer_windows(*grid, last.bounds)) {
    state_table.write_ticks(StateRow::kAdoptedEnd, last.bounds.end);
  }
}

}  // namespace

bool has_table_column(sqlite3* db, const TableName& table, std::string_view column) {
  if (get_table_kind(db, table) != TableKind::kOrdinary) return false;
  try {
    const Statement probe(db,
                          std::format("SELECT t.{} FROM {} AS t", quote_name(column), table.sql()));
    return true;
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR) throw;
    return false;
  }
}

void create_stream_tables(sqlite3* db, const TableName& stream,
                          const StreamDefinition& definition) {
  StreamState state;
  state.created = get_current_time();
  const bool has_retention =
      Timeline::create(definition, state)->get_options().retention.has_value();
  for (const std::string_view suffix : {kStateSuffix, kBufferSuffix}) {
    const TableName table = get_stream_table_name(stream, suffix);
    if (get_table_kind(db, table) == TableKind::kMissing) continue;
    fail("the stream needs the name {}; rename that table, or the stream", quote_text(table.name));
  }
  const TableName windows = get_stream_table_name(stream, kWindowsSuffix);
  bool has_missing_columns = create_or_adopt_table(db, windows, definition.list_window_columns(),
                                                   {"window_start", "window_end"});
  has_missing_columns |=
      create_or_adopt_table(db, get_stream_table_name(stream, kRejectsSuffix),
                            definition.list_reject_columns(), {"time", "reason"});
  if (has_retention && definition.has_key_watermarks) create_retention_index(db, stream);
  BufferTable(db, stream).create();
  StateTable state_table(db, stream);
  state_table.create(state.created);
  if (has_missing_columns) state_table.write(StateRow::kMissingColumns, Value::integer(1));

  const AdoptedWindow last = find_last_window(db, windows, definition, state);
  if (last.timeline) {
    adopt_windows(last, definition, state_table);
  } else if (definition.parse_options().get_value("unit")) {
    state_table.write_time_type(TimeType::kNumbers);
  }
  if (last.timeline && has_table_column(db, windows, "_rowid_")) {
    Statement(db, "SELECT max(max(_rowid_), 0) FROM " + windows.sql())
        .query({}, [&](const Statement& row) { state_table.write(StateRow::kLastRowid, row[0]); });
  }
}

void add_missing_columns(sqlite3* db, const TableName& stream, const StreamDefinition& definition) {
  const auto add_to_table = [&](std::string_view suffix, std::vector<ColumnDeclaration> columns) {
    const TableName table = get_stream_table_name(stream, suffix);
    if (get_table_kind(db, table) != TableKind::kOrdinary) return;
    for (const ColumnDeclaration& column : list_missing_columns(db, table, std::move(columns))) {
      Statement(db, std::format("ALTER TABLE {} ADD {}", table.sql(), column.format_sql())).run();
    }
  };
  add_to_table(kWindowsSuffix, definition.list_window_columns());
  add_to_table(kRejectsSuffix, definition.list_reject_columns());
}

void create_retention_index(sqlite3* db, const TableName& stream) {
  Statement(db, std::format("CREATE INDEX IF NOT EXISTS {} ON {}(window_end)",
                            get_stream_table_name(stream, "windows_by_end").sql(),
                            quote_name(get_stream_table_name(stream, kWindowsSuffix).name)))
      .run();
}

void drop_shadow_tables(sqlite3* db, const TableName& stream) {
  for (const std::string_view suffix : {kStateSuffix, kBufferSuffix}) {
    const TableName table = get_stream_table_name(stream, suffix);
    if (get_table_kind(db, table) != TableKind::kOrdinary) continue;
    Statement(db, "DROP TABLE " + table.sql()).run();
  }
}

}  // namespace hopper
