#include "scan/collation_probe.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "support/error.h"

namespace hopper {
namespace {

constexpr const char* kModuleName = "hopper_internal_collation";
constexpr std::size_t kMaxProbeWidth = 48;

// SQLite plans a statement on the thread that prepares it.
thread_local std::span<SourceColumn> probed_columns;

/// The columns that one statement probes: few enough for the connection's limits.
std::size_t get_probe_width(sqlite3* db) {
  const int depth_limit = sqlite3_limit(db, SQLITE_LIMIT_EXPR_DEPTH, -1);
  const int column_limit = sqlite3_limit(db, SQLITE_LIMIT_COLUMN, -1);
  const int limit = depth_limit > 0 ? std::min(column_limit, depth_limit / 4) : column_limit;
  return std::clamp<std::size_t>(static_cast<std::size_t>(limit), 1, kMaxProbeWidth);
}

class EmptyCursor final : public Cursor {
 public:
  void start_scan(int /*plan*/, const char* /*plan_text*/, Arguments /*arguments*/) override {}
  bool next() override { return false; }
  Value get_column(std::size_t /*index*/) override { return {}; }
};

class ProbeTable final : public Table {
 public:
  explicit ProbeTable(sqlite3* db) : width_(get_probe_width(db)) {}

  [[nodiscard]] std::string get_column_declarations() const override {
    return join(std::views::iota(std::size_t{0}, width_), ", ",
                [](std::size_t i) { return std::format("x{}", i); });
  }

  std::unique_ptr<Cursor> open_cursor() override { return std::make_unique<EmptyCursor>(); }

  bool plan_scan(sqlite3_index_info& info) override {
    for (int i = 0; i < info.nConstraint; ++i) {
      const auto column = static_cast<std::size_t>(info.aConstraint[i].iColumn);
      if (column < probed_columns.size()) {
        probed_columns[column].collation = sqlite3_vtab_collation(&info, i);
      }
    }
    return true;
  }

 private:
  std::size_t width_;
};

constexpr std::array kModules{
    Module{kModuleName, Module::Kind::kFunction,
           [](const TableDefinition& definition) -> std::unique_ptr<Table> {
             return std::make_unique<ProbeTable>(definition.db);
           }}};

void probe_batch(sqlite3* db, const TableName& view, std::span<SourceColumn> columns) {
  // Preparing may connect another table that probes its own source.
  const absl::Cleanup restore = [outer = std::exchange(probed_columns, columns)] {
    probed_columns = outer;
  };
  const auto indexes = std::views::iota(std::size_t{0}, columns.size());
  const auto format_column = [columns](std::size_t i) {
    return std::format("src.{} AS c{}", quote_name(columns[i].name), i);
  };
  // The left operand's collation wins. LIMIT keeps the source a subquery, with plain columns.
  const auto format_comparison = [](std::size_t i) {
    return std::format("s.c{0} < probe.x{0}", i);
  };
  const Statement probe(
      db, std::format("SELECT 1 FROM (SELECT {} FROM {} AS src LIMIT 1) AS s CROSS JOIN {}() AS "
                      "probe WHERE {}",
                      join(indexes, ", ", format_column), view.sql(), kModuleName,
                      join(indexes, " AND ", format_comparison)));
}

}  // namespace

void probe_collations(sqlite3* db, const TableName& view, std::span<SourceColumn> columns) {
  const Statement all(db, std::format("SELECT * FROM {}()", kModuleName));
  const std::size_t width =
      std::min(get_probe_width(db), static_cast<std::size_t>(sqlite3_column_count(all.handle())));
  for (std::size_t first = 0; first < columns.size(); first += width) {
    probe_batch(db, view, columns.subspan(first, std::min(width, columns.size() - first)));
  }
}

std::span<const Module> get_collation_probe_modules() { return kModules; }

}  // namespace hopper
