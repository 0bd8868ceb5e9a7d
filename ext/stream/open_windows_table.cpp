// The windows of a stream that have not closed, with their values so far:
//
//   CREATE VIRTUAL TABLE live_open USING open_windows(live);

#include "stream/open_windows_table.h"

#include <algorithm>
#include <array>
#include <optional>

#include "definition/sql_tokens.h"
#include "sqlite/names.h"
#include "stream/scan_plan.h"
#include "stream/stream_cursor.h"
#include "stream/stream_store.h"
#include "support/text.h"

namespace hopper {
namespace {

/// Nothing unless the table exists and is a stream.
std::optional<StreamDefinition> read_stream_definition(sqlite3* db, const TableName& table) {
  if (get_table_kind(db, table) != TableKind::kVirtual) return std::nullopt;
  const std::string sql = get_table_sql(db, table).value_or("");
  const std::vector<Token> token_list = tokenize_sql(sql);
  const Tokens tokens = token_list;
  const std::size_t open = find_top_level(tokens, "(");
  if (open == 0 || open == tokens.size()) return std::nullopt;
  const auto kind_index =
      std::ranges::find(kStreamModuleNames, lowercase(unquote(tokens[open - 1].text))) -
      kStreamModuleNames.begin();
  if (kind_index == std::ssize(kStreamModuleNames)) return std::nullopt;
  std::vector<std::string> arguments;
  for (const Tokens argument : split_at_commas(
           tokens.subspan(open + 1, find_closing_parenthesis(tokens, open) - open - 1))) {
    if (!argument.empty()) arguments.push_back(join_tokens(argument));
  }
  return StreamDefinition::parse_stored(static_cast<StreamKind>(kind_index), arguments);
}

/// From `open_windows([schema,] stream)`. As for a view, only a table in `temp` may name a stream
/// in another schema.
TableName resolve_stream_name(const TableDefinition& definition) {
  std::vector<std::string> parts;
  for (const std::string& argument : definition.arguments) {
    for (const Token& token : tokenize_sql(argument)) {
      if (!token.matches(".")) parts.push_back(unquote(token.text));
    }
  }
  if (parts.empty() || parts.size() > 2) fail("name one stream, as in open_windows(live)");
  const bool is_temporary = equals_ignoring_case(definition.schema, "temp");
  TableName stream{parts.size() == 2 ? parts[0] : definition.schema, parts.back()};
  if (is_temporary && parts.size() == 1 &&
      get_table_kind(definition.db, stream) == TableKind::kMissing) {
    stream.schema = "main";
  }
  if (is_temporary) return stream;
  if (definition.is_new && !equals_ignoring_case(stream.schema, definition.schema)) {
    fail("the stream {} is in another schema; create this table in {} or in temp",
         quote_text(stream.name), quote_text(stream.schema));
  }
  return {definition.schema, stream.name};
}

[[noreturn]] void fail_not_a_stream(const TableName& table) {
  fail("{} is not a stream; name a table that was created with {}", quote_text(table.name),
       join(kStreamModuleNames, ", ", std::identity()));
}

/// Closes every window of a private cache.
class OpenWindowReader final : public StreamRowReader {
 public:
  OpenWindowReader(sqlite3* db, const TableName& stream, StreamDefinition definition)
      : definition_(std::move(definition)),
        store_(db, stream, definition_),
        timeline_(store_.load_timeline()),
        windows_(store_.get_cache(timeline_).get_windows()) {
    windows_.start_closing(nullptr, kFarFuture - 1);
  }

  [[nodiscard]] const Axis& get_axis() const override { return timeline_.get_axis(); }
  [[nodiscard]] bool has_times() const override { return store_.get_state().has_time_type(); }

  const WindowRow* read_row() override {
    while (const WindowRow* row = windows_.close_next_window()) {
      if (row->has_events) return row;
    }
    return nullptr;
  }

 private:
  StreamDefinition definition_;
  StreamStore store_;
  Timeline& timeline_;
  OpenWindows& windows_;
};

class OpenWindowsCursor final : public StreamCursor {
 public:
  OpenWindowsCursor(sqlite3* db, const TableName& stream,
                    std::span<const ColumnDeclaration> columns)
      : StreamCursor(db), db_(db), stream_(stream), columns_(columns) {}

  Value get_column(std::size_t index) override {
    const WindowRow& row = get_row();
    if (index < columns_.size()) return row.values[index];
    return get_axis().write_epoch(index == columns_.size() ? row.bounds.start : row.bounds.end);
  }

 private:
  std::unique_ptr<StreamRowReader> create_reader() override {
    std::optional<StreamDefinition> definition = read_stream_definition(db_, stream_);
    if (!definition) fail_not_a_stream(stream_);
    if (format_column_list(definition->list_window_columns()) != format_column_list(columns_)) {
      fail("the stream {} has other columns now; drop this table and create it again",
           quote_text(stream_.name));
    }
    // Opening a cursor on the stream makes it store this transaction's events.
    Statement(db_, std::format("SELECT 1 FROM {} WHERE heartbeat = 0", stream_.sql())).run();
    return std::make_unique<OpenWindowReader>(db_, stream_, std::move(*definition));
  }

  sqlite3* db_;
  const TableName& stream_;
  std::span<const ColumnDeclaration> columns_;
};

class OpenWindowsTable final : public Table {
 public:
  explicit OpenWindowsTable(const TableDefinition& definition)
      : stream_(resolve_stream_name(definition)) {
    // Without its stream, the table must still connect, so that it can be dropped.
    const std::optional<StreamDefinition> stream = read_stream_definition(definition.db, stream_);
    if (!stream && definition.is_new) fail_not_a_stream(stream_);
    if (!stream) return;
    columns_ = stream->list_window_columns();
    start_index_ = static_cast<int>(stream->key_names.size());
  }

  [[nodiscard]] std::string get_column_declarations() const override {
    std::vector<ColumnDeclaration> columns = columns_;
    const auto start_index = static_cast<std::size_t>(start_index_);
    columns[start_index].type = columns[start_index + 1].type = "";
    return format_column_list(columns) + ", start_epoch NUMERIC HIDDEN, end_epoch NUMERIC HIDDEN";
  }

  bool plan_scan(sqlite3_index_info& info) override {
    const std::array bounds{TimeColumnRole{start_index_, BoundColumn::kStart},
                            TimeColumnRole{start_index_ + 1, BoundColumn::kEnd}};
    plan_stream_scan(info, bounds, start_index_);
    return true;
  }

  std::unique_ptr<Cursor> open_cursor() override {
    return std::make_unique<OpenWindowsCursor>(connection, stream_, columns_);
  }

 private:
  TableName stream_;
  std::vector<ColumnDeclaration> columns_{{"window_start", ""}, {"window_end", ""}};
  int start_index_ = 0;
};

}  // namespace

std::unique_ptr<Table> connect_open_windows_table(const TableDefinition& definition) {
  return std::make_unique<OpenWindowsTable>(definition);
}

}  // namespace hopper
