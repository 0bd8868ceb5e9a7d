#include "view/view_table.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "columnstore/requirements.h"
#include "query/report_table.h"
#include "view/view_layout.h"
#include "view/view_provider.h"

namespace hopper {
namespace {

constexpr std::string_view kCycleMessage =
    "the view reads itself through its source; change the source so that it does not";

class ViewTable final : public ReportTable {
 public:
  ViewTable(const TableDefinition& table, const WindowSignature& signature)
      : ReportTable(table.db, {table.schema, table.name}),
        db_(table.db),
        name_{table.schema, table.name},
        definition_(signature, table.arguments) {
    declare_columns(make_view_layout(definition_, nullptr).report);
    if (table.is_new) {
      create_objects();
    } else {
      // DROP TABLE connects first, so a source that cannot be read is left for queries to report.
      try {
        declare_columns(bind_source());
      } catch (const Error&) {
        release_source();
      }
    }
    error_prefix =
        std::format("{} {}", signature.usage.substr(0, signature.usage.find('(')), name_.name);
  }

  void drop_table() override {
    release_source();
    if (definition_.has_columnstore) Columnstore::drop(db_, name_);
    drop_source_view(db_, name_);
  }

  void rename_table(const std::string& new_name) override {
    release_source();
    if (definition_.has_columnstore) Columnstore::rename(db_, name_, new_name);
    rename_source_view(db_, name_, new_name);
  }

  void update_row(Arguments arguments) override {
    const Columnstore::Refresh scope = read_command(arguments);
    update_source();
    refresh_columnstore(scope);
  }

  std::optional<std::string_view> identify_data(Arguments /*data_arguments*/) override {
    return "";
  }

  std::shared_ptr<EventProvider> get_provider(Arguments /*data_arguments*/,
                                              ExecutionState& state) override {
    if (state.shared_provider) return state.shared_provider;
    update_source();
    StatementAnalyzer& analyzer = get_execution_cache().get_statement_analyzer();
    const bool needs_snapshot = analyzer.may_write_source(binding_.source->view.get_name());
    state.shared_provider =
        std::make_shared<ViewProvider>(binding_, needs_snapshot, get_interrupt_checker());
    return state.shared_provider;
  }

 private:
  [[nodiscard]] WindowSpec parse_call(std::span<const Value> arguments) const override {
    return definition_.parse_call(arguments);
  }

  void declare_columns(ReportLayout layout) {
    set_layout(std::move(layout), {.has_reordering_option = std::ranges::any_of(
                                       definition_.report.options, is_reordering_option)});
  }

  void create_objects() {
    WindowSpec spec = parse_call({});
    [[maybe_unused]] const std::optional<Ticks> max_gap =
        spec.get_max_gap(spec.get_default_plan().get_axis());
    const Source source(db_, name_.schema, definition_.source);
    const std::string sql = format_source_view(db_, name_, source, definition_);
    if (definition_.has_columnstore) check_columnstore_requirements(source);
    drop_source_view(db_, name_);
    Statement(db_, sql).run();
    declare_columns(bind_source());
    if (definition_.has_columnstore) refresh_columnstore(Columnstore::Refresh::kAllRows);
  }

  void check_columnstore_requirements(const Source& source) const {
    require_copyable_source(name_, source);
    const ExpressionColumns columns(definition_);
    for (const auto& column : columns.get_columns())
      require_row_expression(db_, source, *column.expression);
    if (const auto& where = definition_.report.where) require_row_expression(db_, source, *where);
    Columnstore::require_free_names(db_, name_);
  }

  [[nodiscard]] Columnstore::Refresh read_command(Arguments arguments) const {
    // The arguments are the old rowid, the new one, and the columns, of which the command is last.
    bool is_command = arguments.size() > 1 && arguments[arguments.size() - 1].is_text();
    for (std::size_t i = 0; i + 1 < arguments.size(); ++i)
      is_command = is_command && arguments[i].is_null();
    if (!is_command) fail("a view is read-only; write to its source");
    const std::string_view command = trim(arguments[arguments.size() - 1].bytes());
    if (!definition_.has_columnstore) {
      fail("the command {} needs a columnstore; create the view with columnstore=on",
           quote_text(command));
    }
    if (equals_ignoring_case(command, "refresh")) return Columnstore::Refresh::kChangedRows;
    if (equals_ignoring_case(command, "rebuild")) return Columnstore::Refresh::kAllRows;
    fail("unknown command {}; use 'refresh' or 'rebuild'", quote_text(command));
  }

  void refresh_columnstore(Columnstore::Refresh scope) {
    binding_.guard_read([&] { binding_.source->columnstore.value().refresh(scope); });
  }

  /// Returns the columns that the view has under the current schema.
  ReportLayout bind_source() {
    SourceView view(db_, name_);
    ViewLayout layout = make_view_layout(definition_, &view);
    auto source = std::make_shared<BoundSource>(db_, std::move(view), std::move(layout.query),
                                                get_interrupt_checker());
    if (definition_.has_columnstore) bind_columnstore(*source);
    binding_.source = std::move(source);
    return std::move(layout.report);
  }

  void bind_columnstore(BoundSource& source) {
    std::string expression_sql = source.view.get_sql();
    for (const ScanInput& input : source.scanner.get_query().inputs) {
      expression_sql += std::format(", {} {}", input.sql, std::to_underlying(input.type));
    }
    source.columnstore.emplace(
        db_,
        CopyDefinition{name_, source.view.get_source_name(), std::move(expression_sql),
                       definition_.signature.kind == WindowKind::kRolling},
        source.scanner, get_interrupt_checker());
  }

  void release_source() { binding_.source.reset(); }

  [[nodiscard]] bool is_source_current() {
    if (!binding_.source) return false;
    Statement& probe = binding_.source->schema_probe;
    try {
      probe.run();
    } catch (const SqliteError& error) {
      if (error.code() != SQLITE_ERROR) throw;
      return false;
    }
    return sqlite3_stmt_status(probe.handle(), SQLITE_STMTSTATUS_REPREPARE, 0) == 0;
  }

  void update_source() {
    binding_.guard_read([this] {
      if (is_source_current()) return;
      release_source();
      const ReportLayout layout = bind_source();
      if (layout.columns == get_layout().columns && layout.keys == get_layout().keys) return;
      fail(
          "the columns of its source have changed since this connection opened the view; "
          "reconnect, or drop the view and create it again");
    });
  }

  sqlite3* db_;
  TableName name_;
  ViewDefinition definition_;
  GuardedSource<BoundSource> binding_{kCycleMessage};
};

constexpr WindowSignature kHoppingView{WindowKind::kGrid, GridKind::kHopping,
                                       "hopping_view(source, time, size, hop, measures…)"};
constexpr WindowSignature kTumblingView{WindowKind::kGrid, GridKind::kTumbling,
                                        "tumbling_view(source, time, size, measures…)"};
constexpr WindowSignature kCumulativeView{WindowKind::kGrid, GridKind::kCumulative,
                                          "cumulative_view(source, time, size, step, measures…)"};
constexpr WindowSignature kSessionView{
    WindowKind::kSession, {}, "session_view(source, time, gap, measures…)"};
constexpr WindowSignature kRollingView{
    WindowKind::kRolling, {}, "rolling_view(source, time, frame, measures…)"};

template <const WindowSignature& kSignature>
constexpr Module define_view_module(const char* name) {
  return {name, Module::Kind::kWritable,
          [](const TableDefinition& table) -> std::unique_ptr<Table> {
            return std::make_unique<ViewTable>(table, kSignature);
          },
          match_shadow_suffix<kColumnstoreShadowSuffixes>};
}

constexpr std::array kViewModules{define_view_module<kHoppingView>("hopping_view"),
                                  define_view_module<kTumblingView>("tumbling_view"),
                                  define_view_module<kCumulativeView>("cumulative_view"),
                                  define_view_module<kSessionView>("session_view"),
                                  define_view_module<kRollingView>("rolling_view")};

}  // namespace

std::span<const Module> get_view_modules() { return kViewModules; }

}  // namespace hopper
