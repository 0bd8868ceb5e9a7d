#include "stream/window_writer.h"

#include <algorithm>

#include "stream/stream_schema.h"
#include "stream/table_names.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::size_t kMaxStagedRowCount = 8;

bool is_plain_index(std::string_view sql) {
  return sql.starts_with("CREATE INDEX ") && sql.ends_with(')') &&
         std::ranges::count(sql, '(') == 1;
}

}  // namespace

std::string format_insert(const TableName& table, std::span<const ColumnDeclaration> columns) {
  return std::format(
      "INSERT INTO {}({}) VALUES ({})", table.sql(),
      join(columns, ", ", [](const ColumnDeclaration& column) { return quote_name(column.name); }),
      join(columns, ", ", [](const ColumnDeclaration& /*column*/) { return "?"; }));
}

WindowWriter::WindowWriter(sqlite3* db, const TableName& stream, const StreamDefinition& definition)
    : db_(db),
      table_(get_stream_table_name(stream, kWindowsSuffix)),
      definition_(definition),
      staged_rows_(kMaxStagedRowCount),
      parameters_(definition.list_window_columns().size() + 1) {}

bool WindowWriter::stage_rows(OpenWindows& windows) {
  is_max_rowid_current_ = false;
  std::size_t total_size = 0;
  for (staged_count_ = 0; staged_count_ < kMaxStagedRowCount; ++staged_count_) {
    const WindowRow* row = windows.close_next_window();
    if (row == nullptr) break;
    staged_rows_[staged_count_].encoded_values = encoder_.encode(row->values);
    staged_rows_[staged_count_].end = row->bounds.end;
    total_size += staged_rows_[staged_count_].encoded_values.size();
  }
  if (staged_count_ == 0) return true;
  // UTF-16 may double the size of text, and SQLite's header has up to 9 bytes a column.
  const std::size_t max_row_size = 2 * total_size + 9 * parameters_.size();
  if (staged_count_ == kMaxStagedRowCount || !is_unconstrained_ ||
      std::cmp_greater(max_row_size, sqlite3_limit(db_, SQLITE_LIMIT_LENGTH, -1))) {
    return false;
  }
  max_rowid_ = read_max_rowid();
  is_max_rowid_current_ = is_unconstrained_;
  return is_unconstrained_;
}

void WindowWriter::prepare_statements(const Timeline& timeline) {
  if (!select_max_rowid_ && !insert_ && has_table_column(db_, table_, "_rowid_")) {
    select_max_rowid_.emplace(db_, "SELECT max(_rowid_) FROM " + table_.sql());
  }
  if (!insert_) {
    std::vector<ColumnDeclaration> columns = definition_.list_window_columns();
    if (select_max_rowid_) columns.push_back({"_rowid_", ""});
    insert_.emplace(db_, format_insert(table_, columns));
  }
  if (!retention_ && timeline.get_options().retention) {
    if (!select_max_rowid_) {
      fail("retention= needs rowids in {}; create it without WITHOUT ROWID, or use retention=none",
           quote_text(table_.name));
    }
    retention_.emplace(db_, table_, definition_.has_key_watermarks);
  }
}

std::int64_t WindowWriter::read_max_rowid() {
  std::int64_t max_rowid = 0;
  if (!select_max_rowid_) return max_rowid;
  select_max_rowid_->query({}, [&](const Statement& row) { max_rowid = row[0].as_integer(); });
  const int prepare_count =
      sqlite3_stmt_status(select_max_rowid_->handle(), SQLITE_STMTSTATUS_REPREPARE, 0);
  if (std::exchange(checked_prepare_count_, prepare_count) != prepare_count) {
    is_unconstrained_ = false;
    is_check_pending_ = true;
  }
  return max_rowid;
}

bool WindowWriter::query_is_unconstrained() const {
  const std::string columns =
      std::format("({})", format_column_list(definition_.list_window_columns()));
  bool has_table = false;
  bool has_other_objects = false;
  Statement(db_, std::format("SELECT type, sql FROM {}.sqlite_master WHERE tbl_name = ?1 COLLATE "
                             "NOCASE UNION ALL SELECT type, sql FROM sqlite_temp_master WHERE "
                             "tbl_name = ?1 COLLATE NOCASE AND type = 'trigger'",
                             quote_name(table_.schema)))
      .query({Value::text(table_.name)}, [&](const Statement& row) {
        const std::string_view sql = row[1].is_text() ? row[1].bytes() : "";
        const bool is_table = row[0] == Value::text("table") && sql.ends_with(columns);
        has_table |= is_table;
        has_other_objects |= !is_table && !is_plain_index(sql);
      });
  return has_table && !has_other_objects;
}

void WindowWriter::write_row(std::span<const Value> values, Ticks end) {
  // Without triggers, nothing else changes the table between two rows.
  if (!is_max_rowid_current_) max_rowid_ = read_max_rowid();
  is_max_rowid_current_ = is_unconstrained_;
  // Where SQLite would choose the same rowid, letting it do so is faster.
  const bool is_automatic = max_rowid_ >= last_rowid_ && is_unconstrained_;
  last_rowid_ = std::max(last_rowid_, max_rowid_);
  parameters_.back() = Value();
  if (last_rowid_ < INT64_MAX) {
    max_rowid_ = ++last_rowid_;
    if (!is_automatic) parameters_.back() = Value::integer(last_rowid_);
  }
  if (values.data() != parameters_.data()) std::ranges::copy(values, parameters_.begin());
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `write_rows` has prepared it.
  insert_->run(std::span(parameters_).first(values.size() + (select_max_rowid_ ? 1 : 0)));
  written_ends_ = written_ends_.unite({end, end});
}

std::int64_t WindowWriter::write_rows(OpenWindows& windows, const Timeline& timeline,
                                      std::int64_t last_rowid) {
  if (staged_count_ == 0) return last_rowid;
  prepare_statements(timeline);
  last_rowid_ = last_rowid;
  written_ends_ = kNoTimes;
  const std::span<Value> values = std::span(parameters_).first(parameters_.size() - 1);
  for (const StagedRow& row : std::span(staged_rows_).first(staged_count_)) {
    decode_values(row.encoded_values, values);
    write_row(values, row.end);
  }
  while (const WindowRow* row = windows.close_next_window())
    write_row(row->values, row->bounds.end);

  const std::optional<Interval>& retention = timeline.get_options().retention;
  if (retention && retention_) retention_->delete_expired_rows(timeline, *retention, written_ends_);
  if (std::exchange(is_check_pending_, false)) is_unconstrained_ = query_is_unconstrained();
  return select_max_rowid_ ? last_rowid_ : last_rowid;
}

void WindowWriter::release_triggers() noexcept {
  if (is_unconstrained_) return;
  insert_.reset();
  retention_.reset();
}

void WindowWriter::finalize_statements() noexcept {
  is_unconstrained_ = false;
  release_triggers();
  select_max_rowid_.reset();
  checked_prepare_count_ = -1;
}

}  // namespace hopper
