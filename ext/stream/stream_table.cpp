// Windows over live events, within the application's own transactions:
//
//   CREATE VIRTUAL TABLE s USING hopping_stream('5m', '1m', group_by(host), count(*), max(load));
//   INSERT INTO s(time, host, load) VALUES (…);
//   INSERT INTO s(heartbeat) VALUES ('now');
//   SELECT * FROM s_windows;

#include "stream/stream_table.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "sqlite/last_rowid_guard.h"
#include "sqlite/recursion_guard.h"
#include "stream/buffer_cursor.h"
#include "stream/open_windows_table.h"
#include "stream/scan_plan.h"
#include "stream/stream.h"
#include "stream/stream_schema.h"
#include "stream/table_names.h"

namespace hopper {
namespace {

/// Ties a stream to SQLite's transactions: it flushes before each savepoint and commit, and
/// invalidates what a rollback has undone. A *depth* is a count of open savepoints.
class StreamTable final : public WritableTable {
 public:
  StreamTable(const TableDefinition& table, StreamKind kind)
      : name_{table.schema, table.name},
        definition_(table.is_new ? StreamDefinition(kind, table.arguments)
                                 : StreamDefinition::parse_stored(kind, table.arguments)),
        stream_(table.db, name_, definition_),
        store_(stream_.get_store()),
        row_(definition_.column_names.size()),
        receives_savepoint_callbacks_(!table.is_new) {
    if (table.is_new) create_stream_tables(table.db, name_, definition_);
    if (!*table.shared) *table.shared = std::make_shared<std::vector<StreamTable*>>();
    connected_tables_ = std::static_pointer_cast<std::vector<StreamTable*>>(*table.shared);
    connected_tables_->push_back(this);
  }

  StreamTable(const StreamTable&) = delete;
  StreamTable& operator=(const StreamTable&) = delete;
  ~StreamTable() override { std::erase(*connected_tables_, this); }

  [[nodiscard]] std::string get_column_declarations() const override {
    std::vector<ColumnDeclaration> columns = definition_.list_reject_columns();
    columns.pop_back();  // `reason`
    if (definition_.has_single_value) columns[1].type = "REAL";
    return format_column_list(columns) + ", heartbeat HIDDEN, hopper_command HIDDEN";
  }

  bool plan_scan(sqlite3_index_info& info) override {
    for (int i = 0; i < info.nConstraint; ++i) {
      // `heartbeat` reads as NULL, so it equals nothing.
      if (std::cmp_equal(info.aConstraint[i].iColumn, row_.size()) &&
          info.aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ) {
        info.idxNum = kEmptyPlan;
      }
    }
    plan_stream_scan(info, std::array{TimeColumnRole{0, BoundColumn::kTime}});
    return true;
  }

  std::unique_ptr<Cursor> open_cursor() override {
    flush_for_reading();
    return open_buffer_cursor(connection, name_, definition_);
  }

  std::optional<std::string> check_integrity(bool /*is_quick_check*/) override {
    flush_for_reading();
    try {
      StreamStore store(connection, name_, definition_);
      const OpenWindows& windows = store.get_cache(store.load_timeline()).get_windows();
      require_intact_stream(
          std::cmp_equal(windows.get_buffered_count(), store.get_state().buffered_count));
      return std::nullopt;
    } catch (const Error& error) {
      return std::format("in the stream {}: {}", quote_text(name_.name), error.what());
    }
  }

  void update_row(Arguments arguments) override {
    if (arguments.size() == 1 || !arguments[0].is_null()) {
      fail(
          "{} takes only INSERT, not UPDATE or DELETE; events leave it as windows close, and its "
          "_windows table can be pruned",
          quote_text(name_.name));
    }
    const RecursionGuard guard(is_updating_, kCycleMessage);
    if (!changed_at_) join_transaction();
    changed_at_ = depth_;
    try {
      insert_row(arguments.subspan(2));
    } catch (const RejectedEventError& error) {
      record_cache_change();
      // Other modes keep the result code SQLITE_ERROR.
      if (get_conflict_mode() >= ConflictMode::kAbort) throw;
      throw ConstraintError(error.what());
    } catch (...) {
      record_cache_change();
      stream_.release_triggers(true);
      throw;
    }
    record_cache_change();
  }

  void rename_table(const std::string& /*new_name*/) override {
    fail("cannot rename the stream {}; create one with the new name", quote_text(name_.name));
  }

  void drop_table() override {
    const RecursionGuard guard(is_updating_, "cannot drop a stream from its own trigger");
    store_.flush();
    drop_shadow_tables(connection, name_);
  }

  void prepare_commit() override { flush_at_end_of_scope(); }

  void end_transaction(bool is_committed) noexcept override {
    // Another connection may write next, so the state is read again in any case.
    stream_.invalidate_state();
    // A nested statement that hits an I/O error ends the transaction in mid-update.
    if (!is_committed && (cache_changed_at_ || is_updating_)) store_.invalidate_cache();
    if (!is_updating_) stream_.release_triggers(false);
    changed_at_.reset();
    cache_changed_at_.reset();
    depth_ = 0;
    receives_savepoint_callbacks_ = true;
  }

  void open_savepoint(int number) override {
    flush_in_any_context();
    depth_ = number + 1;
    receives_savepoint_callbacks_ = true;
  }

  void release_savepoint(int number) override {
    merge_savepoints_from(number);
    // At the end of a long insert, this is cheaper than restoring its change count later.
    if (!is_updating_) flush_at_end_of_scope();
  }

  void roll_back_to(int number) noexcept override {
    if (changed_at_ > number) stream_.invalidate_state();
    if (cache_changed_at_ > number) store_.invalidate_cache();
    merge_savepoints_from(number);
    depth_ = number + 1;
  }

 private:
  static constexpr std::string_view kCycleMessage =
      "a trigger feeds the stream from its own output; feed another";

  void insert_row(Arguments columns) {
    for (std::size_t i = 0; i < row_.size(); ++i) row_[i] = columns[i];
    const Value heartbeat = columns[row_.size()];
    const Value command = columns[row_.size() + 1];
    if (heartbeat.is_null() && command.is_null()) return stream_.add_event(row_);
    if (!std::ranges::all_of(row_, &Value::is_null) || heartbeat.is_null() == command.is_null()) {
      fail("{}={} requires all other columns to be NULL; insert it as a separate row",
           command.is_null() ? "heartbeat" : "hopper_command",
           describe(command.is_null() ? heartbeat : command));
    }
    if (command.is_null()) return stream_.add_heartbeat(heartbeat);
    stream_.run_command(command);
  }

  /// When the schema is reloaded in mid-transaction, SQLite connects the table a second time.
  [[nodiscard]] bool is_same_stream(const StreamTable* other) const {
    return other != this && other->name_ == name_;
  }

  void join_transaction() {
    for (StreamTable* other : *connected_tables_) {
      if (!is_same_stream(other)) continue;
      if (other->is_updating_) fail("{}", kCycleMessage);
      other->store_.flush();
      other->stream_.invalidate_state();
      other->changed_at_.reset();
    }
    // In the transaction that created it, a table is not notified of a rollback to an earlier
    // savepoint until one more has been opened.
    if (!receives_savepoint_callbacks_) store_.run_atomically([] {});
  }

  void flush_for_reading() {
    const LastRowidGuard guard(connection);
    for (StreamTable* table : *connected_tables_) {
      if (table == this || is_same_stream(table)) table->flush_in_any_context();
    }
  }

  void flush_in_any_context() {
    if (is_updating_) return store_.flush();
    store_.flush_preserving_change_count();
  }

  /// At a commit or a release. If a writing statement ends with it, that sets `changes()` next.
  void flush_at_end_of_scope() {
    if (!store_.needs_flush()) return;
    bool is_statement_writing = false;
    if (sqlite3_changes(connection) != 1) {
      visit_running_statements(connection, [&](sqlite3_stmt* statement) {
        is_statement_writing |= sqlite3_stmt_readonly(statement) == 0;
      });
    }
    if (is_statement_writing) return store_.flush();
    store_.flush_preserving_change_count();
  }

  void merge_savepoints_from(int number) noexcept {
    depth_ = std::min(depth_, number);
    for (std::optional<int>* depth : {&changed_at_, &cache_changed_at_}) {
      if (*depth > number) *depth = number;
    }
  }

  void record_cache_change() noexcept {
    if (store_.take_cache_changed()) cache_changed_at_ = depth_;
  }

  TableName name_;
  StreamDefinition definition_;
  Stream stream_;
  StreamStore& store_;
  std::vector<Value> row_;
  std::shared_ptr<std::vector<StreamTable*>> connected_tables_;
  bool is_updating_ = false;
  bool receives_savepoint_callbacks_;
  int depth_ = 0;
  // The depths at which this transaction last changed the state, and the cached windows.
  std::optional<int> changed_at_;
  std::optional<int> cache_changed_at_;
};

constexpr std::array kStreamShadowSuffixes{kStateSuffix, kBufferSuffix};

template <StreamKind kKind>
constexpr Module define_stream_module() {
  return {kStreamModuleNames[std::to_underlying(kKind)], Module::Kind::kWritable,
          [](const TableDefinition& definition) -> std::unique_ptr<Table> {
            return std::make_unique<StreamTable>(definition, kKind);
          },
          match_shadow_suffix<kStreamShadowSuffixes>};
}

constexpr std::array kStreamModules{
    define_stream_module<StreamKind::kHopping>(), define_stream_module<StreamKind::kTumbling>(),
    define_stream_module<StreamKind::kCumulative>(), define_stream_module<StreamKind::kSession>(),
    Module{"open_windows", Module::Kind::kReadOnly, connect_open_windows_table}};

}  // namespace

std::span<const Module> get_stream_modules() { return kStreamModules; }

}  // namespace hopper
