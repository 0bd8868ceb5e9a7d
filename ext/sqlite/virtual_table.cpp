#include "sqlite/virtual_table.h"

#include <array>
#include <mutex>

#include "sqlite/error_translation.h"
#include "sqlite/last_rowid_guard.h"
#include "support/error.h"

namespace hopper {
namespace {

static_assert(std::to_underlying(ConflictMode::kRollback) == SQLITE_ROLLBACK &&
              std::to_underlying(ConflictMode::kReplace) == SQLITE_REPLACE);

/// `sqlite3_module` in version 4, which the headers before 3.44 lack.
struct Callbacks : sqlite3_module {
#if SQLITE_VERSION_NUMBER < 3044000
  int (*xIntegrity)(sqlite3_vtab*, const char*, const char*, int, char**);
#endif
};

/// A module on one connection.
struct ModuleRegistration {
  const Module& module;
  std::shared_ptr<void> shared;
};

Table& as_table(sqlite3_vtab* table) { return *static_cast<Table*>(table); }
WritableTable& as_writable(sqlite3_vtab* table) { return *static_cast<WritableTable*>(table); }
Cursor& as_cursor(sqlite3_vtab_cursor* cursor) { return *static_cast<Cursor*>(cursor); }

template <class Body>
[[gnu::always_inline]] inline int run_callback(sqlite3_vtab* table, Body body) noexcept {
  try {
    body();
    return SQLITE_OK;
  } catch (...) {
    return report_exception(as_table(table).error_prefix, &table->zErrMsg);
  }
}

template <class Body>
int run_writing_callback(sqlite3_vtab* table, Body body) noexcept {
  const LastRowidGuard guard(as_table(table).connection);
  return run_callback(table, body);
}

void declare_table(sqlite3* db, const Table& table, Module::Kind kind) {
  const std::string sql = std::format("CREATE TABLE x({})", table.get_column_declarations());
  const int code = sqlite3_declare_vtab(db, sql.c_str());
  if (code == SQLITE_ERROR && std::string_view(sqlite3_errmsg(db)).contains("too many columns")) {
    fail(
        "the table would have more than {} columns, which is SQLite's limit; use a view with "
        "fewer columns as the source",
        sqlite3_limit(db, SQLITE_LIMIT_COLUMN, -1));
  }
  check_result(db, code);
  if (table.is_innocuous) check_result(db, sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS));
  if (kind == Module::Kind::kWritable) {
    check_result(db, sqlite3_vtab_config(db, SQLITE_VTAB_CONSTRAINT_SUPPORT, 1));
  }
}

template <bool kIsNew>
int connect_table(sqlite3* db, void* data, int count, const char* const* arguments,
                  sqlite3_vtab** result, char** message) {
  auto& [module, shared] = *static_cast<ModuleRegistration*>(data);
  const LastRowidGuard guard(db);
  return translate_exceptions(module.name, message, [&] {
    std::unique_ptr<Table> table = module.connect(
        {db, arguments[1], arguments[2], {arguments + 3, arguments + count}, kIsNew, &shared});
    table->connection = db;
    if (table->error_prefix.empty()) table->error_prefix = module.name;
    declare_table(db, *table, module.kind);
    *result = table.release();
  });
}

int disconnect_table(sqlite3_vtab* table) {
  delete &as_table(table);
  return SQLITE_OK;
}

void advance_cursor(Cursor& cursor) {
  cursor.at_end = !cursor.next();
  ++cursor.row_number;
}

int update_table(sqlite3_vtab* table, int count, sqlite3_value** values,
                 sqlite3_int64* rowid) noexcept {
  WritableTable& writable = as_writable(table);
  const LastRowidGuard guard(writable.connection);
  // SQLite makes this the connection's last rowid.
  *rowid = guard.get_saved_rowid();
  try {
    writable.update_row({count, values});
    return SQLITE_OK;
  } catch (const ConstraintError&) {
    const int code = report_exception(writable.error_prefix, &table->zErrMsg);
    return code == SQLITE_ERROR ? SQLITE_CONSTRAINT : code;
  } catch (...) {
    const int code = report_exception(writable.error_prefix, &table->zErrMsg);
    // The conflict mode must not apply to a constraint that failed in a nested statement.
    const bool is_mode_applied =
        (code & 0xFF) == SQLITE_CONSTRAINT && writable.get_conflict_mode() != ConflictMode::kAbort;
    return is_mode_applied ? SQLITE_ERROR : code;
  }
}

void add_query_callbacks(Callbacks& callbacks) {
  callbacks.xConnect = connect_table<false>;
  callbacks.xDisconnect = callbacks.xDestroy = disconnect_table;
  callbacks.xBestIndex = [](sqlite3_vtab* table, sqlite3_index_info* info) {
    bool is_usable = true;
    const int code = run_callback(table, [&] { is_usable = as_table(table).plan_scan(*info); });
    return is_usable ? code : SQLITE_CONSTRAINT;
  };
  callbacks.xOpen = [](sqlite3_vtab* table, sqlite3_vtab_cursor** result) {
    return run_callback(table, [&] { *result = as_table(table).open_cursor().release(); });
  };
  callbacks.xClose = [](sqlite3_vtab_cursor* cursor) {
    delete &as_cursor(cursor);
    return SQLITE_OK;
  };
  callbacks.xFilter = [](sqlite3_vtab_cursor* base, int plan, const char* plan_text, int count,
                         sqlite3_value** values) {
    return run_callback(base->pVtab, [&] {
      Cursor& cursor = as_cursor(base);
      cursor.at_end = true;
      cursor.row_number = 0;
      cursor.start_scan(plan, plan_text, {count, values});
      advance_cursor(cursor);
    });
  };
  callbacks.xNext = [](sqlite3_vtab_cursor* cursor) {
    return run_callback(cursor->pVtab, [&] { advance_cursor(as_cursor(cursor)); });
  };
  callbacks.xEof = [](sqlite3_vtab_cursor* cursor) { return as_cursor(cursor).at_end ? 1 : 0; };
  callbacks.xColumn = [](sqlite3_vtab_cursor* cursor, sqlite3_context* context, int index) {
    return run_callback(cursor->pVtab, [&] {
      as_cursor(cursor).write_column(context, static_cast<std::size_t>(index));
    });
  };
  callbacks.xRowid = [](sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
    return run_callback(cursor->pVtab, [&] { *rowid = as_cursor(cursor).get_rowid(); });
  };
}

void add_schema_callbacks(Callbacks& callbacks) {
  callbacks.xCreate = connect_table<true>;
  callbacks.xRename = [](sqlite3_vtab* table, const char* new_name) {
    return run_writing_callback(table, [&] { as_table(table).rename_table(new_name); });
  };
  callbacks.xDestroy = [](sqlite3_vtab* table) {
    const int code = run_writing_callback(table, [&] { as_table(table).drop_table(); });
    return code == SQLITE_OK ? disconnect_table(table) : code;
  };
  callbacks.xIntegrity = [](sqlite3_vtab* table, const char* /*schema*/, const char* /*name*/,
                            int is_quick_check, char** message) {
    return run_callback(table, [&] {
      const std::optional<std::string> report =
          as_table(table).check_integrity(is_quick_check != 0);
      if (!report) return;
      *message = sqlite3_mprintf("%s", report->c_str());
      if (*message == nullptr) throw std::bad_alloc();
    });
  };
}

void add_write_callbacks(Callbacks& callbacks) {
  callbacks.xUpdate = update_table;
  // Without xBegin, SQLite calls none of the transaction callbacks.
  callbacks.xBegin = [](sqlite3_vtab* /*table*/) { return SQLITE_OK; };
  callbacks.xSync = [](sqlite3_vtab* table) {
    return run_writing_callback(table, [&] { as_writable(table).prepare_commit(); });
  };
  callbacks.xCommit = [](sqlite3_vtab* table) {
    return run_callback(table, [&] { as_writable(table).end_transaction(true); });
  };
  callbacks.xRollback = [](sqlite3_vtab* table) {
    return run_callback(table, [&] { as_writable(table).end_transaction(false); });
  };
  callbacks.xSavepoint = [](sqlite3_vtab* table, int number) {
    return run_writing_callback(table, [&] { as_writable(table).open_savepoint(number); });
  };
  callbacks.xRelease = [](sqlite3_vtab* table, int number) {
    return run_writing_callback(table, [&] { as_writable(table).release_savepoint(number); });
  };
  callbacks.xRollbackTo = [](sqlite3_vtab* table, int number) {
    return run_callback(table, [&] { as_writable(table).roll_back_to(number); });
  };
}

/// The result lives as long as the process: SQLite calls xDisconnect through it after it has
/// destroyed the module's user data.
const Callbacks& get_callbacks(const Module& module) {
  struct Entry {
    const Module* module;
    Callbacks callbacks;
  };
  static constinit std::array<Entry, 64> entries{};
  static std::mutex mutex;

  const std::scoped_lock lock(mutex);
  std::size_t index = 0;
  while (entries.at(index).module != nullptr && entries[index].module != &module) ++index;
  auto& [owner, callbacks] = entries[index];
  if (owner != nullptr) return callbacks;
  owner = &module;
  callbacks.iVersion = 4;
  callbacks.xShadowName = module.is_shadow_suffix;
  add_query_callbacks(callbacks);
  if (module.kind != Module::Kind::kFunction) add_schema_callbacks(callbacks);
  if (module.kind == Module::Kind::kWritable) add_write_callbacks(callbacks);
  return callbacks;
}

}  // namespace

void register_module(sqlite3* db, const Module& module) {
  const Callbacks& callbacks = get_callbacks(module);
  const auto destroy = [](void* data) { delete static_cast<ModuleRegistration*>(data); };
  // SQLite destroys the data also when it fails.
  check_result(db, sqlite3_create_module_v2(db, module.name, &callbacks,
                                            new ModuleRegistration{module, nullptr}, destroy));
}

}  // namespace hopper
