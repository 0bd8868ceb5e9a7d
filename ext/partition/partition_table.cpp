// A partition's statistics on each of its rows, as a live read-only table:
//
//   CREATE VIRTUAL TABLE report USING window_partition(sales, dealer_id, 'sales,average:sum');

#include "partition/partition_table.h"

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <utility>

#include "partition/planner.h"
#include "partition/scan.h"
#include "scan/column_types.h"
#include "scan/execution_cache.h"
#include "sqlite/guarded_source.h"

namespace hopper {
namespace {

constexpr std::string_view kCircularMessage =
    "the source is circular: it reads this table; give it a source that does not";

/// One for each execution, unless two statements that run at once need different columns.
using Scans = std::list<Scan>;

class PartitionCursor;

Layout connect_layout(const TableDefinition& definition);

class PartitionTable final : public Table {
 public:
  explicit PartitionTable(const TableDefinition& definition)
      : schema_(definition.schema),
        layout_(binding_.guard_read([&] { return connect_layout(definition); })),
        execution_cache_(definition.db, {definition.schema, definition.name}) {}

  [[nodiscard]] std::string get_column_declarations() const override {
    return layout_.format_declarations();
  }

  bool plan_scan(sqlite3_index_info& info) override {
    planner_.plan_scan(connection, layout_, info);
    return true;
  }

  std::unique_ptr<Cursor> open_cursor() override;

 private:
  friend PartitionCursor;

  Scan& find_or_add_scan(Scans& scans, std::uint64_t used_columns, const char* plan_text);

  std::string schema_;
  GuardedSource<PartitionSource> binding_{kCircularMessage};
  Layout layout_;
  Planner planner_;
  ExecutionCache execution_cache_;
};

class PartitionCursor final : public Cursor {
 public:
  explicit PartitionCursor(PartitionTable& table)
      : table_(table), execution_(table.execution_cache_) {}

  void start_scan(int plan_number, const char* plan_text, Arguments arguments) override {
    const Planner::Plan& plan = table_.planner_.get_plan(plan_number);
    table_.binding_.guard_read([&] {
      auto& scans = execution_.get<Scans>([] { return std::make_shared<Scans>(); });
      if (Scan& scan = table_.find_or_add_scan(scans, plan.used_columns, plan_text);
          &scan != scan_) {
        reader_ = scan.create_row_reader();
        scan_ = &scan;
      }
      bind_terms(plan, arguments);
      find_ambiguous_numbers();
      scan_->select_rows(terms_, selection_);
    });
    next_item_ = 0;
    is_in_group_ = false;
  }

  bool next() override {
    if (!move_to_next_row()) return false;
    for (const auto& [column, number] : ambiguous_numbers_) {
      require_unambiguous_match(table_.layout_.columns[column].declared,
                                reader_->get_column(column), number);
    }
    return true;
  }

  Value get_column(std::size_t index) override { return reader_->get_column(index); }

  [[nodiscard]] std::int64_t get_rowid() const override {
    return table_.binding_.guard_read([this] {
      return scan_->get_source_reader().convert_rowid(*selection_.partitions, reader_->get_rowid());
    });
  }

 private:
  bool move_to_next_row() {
    if (is_in_group_ && reader_->next()) return true;
    if (next_item_ == selection_.size()) return false;
    const std::uint32_t index = next_item_++;
    Partitions& partitions = *selection_.partitions;
    if (selection_.kind == Selection::Kind::kRows) {
      reader_->move_to_row(partitions, selection_.row_index->get_location(selection_.items[index]));
      return true;
    }
    const bool is_full_scan = selection_.kind == Selection::Kind::kAllGroups;
    if (is_full_scan) partitions.snapshot.prefetch_groups(index);
    reader_->start_group(partitions, is_full_scan ? index : selection_.items[index]);
    is_in_group_ = true;
    return reader_->next();
  }

  void find_ambiguous_numbers() {
    ambiguous_numbers_.clear();
    for (const auto& [term, values] : terms_) {
      if (!term->column || term->equality.is_list || values.empty() ||
          !values[0].view().is_number() ||
          table_.layout_.columns[*term->column].declared.is_numeric()) {
        continue;
      }
      if (!may_lose_affinity_) {
        may_lose_affinity_ =
            may_lose_subquery_affinity(table_.execution_cache_.get_statement_analyzer());
      }
      if (*may_lose_affinity_) ambiguous_numbers_.emplace_back(*term->column, values[0].view());
    }
  }

  void bind_terms(const Planner::Plan& plan, Arguments arguments) {
    terms_.clear();
    for (std::size_t i = 0; i < plan.terms.size(); ++i) {
      auto values = read_equality_values(arguments.get_raw_value(i), plan.terms[i].equality,
                                         table_.execution_cache_.get_statement_analyzer());
      if (values) terms_.push_back({&plan.terms[i], std::move(*values)});
    }
  }

  PartitionTable& table_;
  ExecutionCache::Handle execution_;
  Scan* scan_ = nullptr;
  std::vector<BoundTerm> terms_;
  std::optional<bool> may_lose_affinity_;
  std::vector<std::pair<std::size_t, Value>> ambiguous_numbers_;  // With the index of their column.
  Selection selection_;
  std::unique_ptr<PartitionRowReader> reader_;
  std::uint32_t next_item_ = 0;
  bool is_in_group_ = false;
};

void check_column_count(sqlite3* db, const Layout& layout) {
  const auto limit = static_cast<std::size_t>(sqlite3_limit(db, SQLITE_LIMIT_COLUMN, -1));
  if (layout.columns.size() <= limit) return;
  const std::size_t result_count = layout.columns.size() - 2 * layout.source_columns.size();
  fail(
      "the source has {} columns, so this table would have {}, and SQLite's limit is {}; make the "
      "source a view of at most {} columns",
      layout.source_columns.size(), layout.columns.size(), limit,
      (limit - std::min(limit, result_count)) / 2);
}

/// Nothing if the source or its schema is at fault.
template <class ListColumns>
std::optional<Layout> try_create_layout(const TableDefinition& definition,
                                        const PartitionRequest& request, ListColumns list_columns) {
  try {
    Layout layout(request, list_columns(resolve_source_name(definition.db, definition.schema,
                                                            request.source)));
    check_column_count(definition.db, layout);
    return layout;
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_ERROR && error.code() != SQLITE_LOCKED) throw;
    if (definition.is_new) {
      fail("cannot read the source: {}; it must exist and not be circular", error.what());
    }
  } catch (const Error&) {
    if (definition.is_new) throw;
  }
  return std::nullopt;
}

Layout connect_layout(const TableDefinition& definition) {
  const PartitionRequest request(definition.arguments);
  sqlite3* db = definition.db;
  std::optional<Layout> layout = try_create_layout(
      definition, request, [db](const TableName& table) { return Source(db, table).columns; });
  // DROP TABLE connects first, so connecting must not need the source. With the best names that
  // are known, a query compiles and then fails with the reason.
  if (!layout) {
    layout = try_create_layout(definition, request, [db](const TableName& table) {
      return list_untyped_columns(db, table);
    });
  }
  return layout ? *std::move(layout) : Layout(request, list_implied_columns(request));
}

Scan& PartitionTable::find_or_add_scan(Scans& scans, std::uint64_t used_columns,
                                       const char* plan_text) {
  for (Scan& scan : scans) {
    if (scan.get_source_reader().get_projection().covers(used_columns)) return scan;
  }
  std::shared_ptr<PartitionSource>& source = binding_.source;
  if (!source || source->prepared.is_stale()) {
    source = std::make_shared<PartitionSource>(connection, schema_, layout_);
  }
  const TableName& table = source->prepared.get_source().table;
  StatementAnalyzer& analyzer = execution_cache_.get_statement_analyzer();
  const ColumnUsage usage{used_columns | planner_.get_statement_columns(plan_text),
                          analyzer.may_read_rowid()};
  return scans.emplace_back(connection, source, layout_, usage,
                            analyzer.has_constant_conditions(table));
}

std::unique_ptr<Cursor> PartitionTable::open_cursor() {
  return std::make_unique<PartitionCursor>(*this);
}

constexpr std::array kModules{
    Module{"window_partition", Module::Kind::kReadOnly,
           [](const TableDefinition& definition) -> std::unique_ptr<Table> {
             return std::make_unique<PartitionTable>(definition);
           }}};

}  // namespace

std::span<const Module> get_partition_modules() { return kModules; }

}  // namespace hopper
