#include "columnstore/change_triggers.h"

#include <algorithm>
#include <array>
#include <optional>

#include "columnstore/copy_storage.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::array<std::string_view, 2> kTriggerTimings{"before", "after"};
constexpr std::array<std::string_view, 3> kTriggerEvents{"insert", "update", "delete"};

std::string get_trigger_name(const TableName& view, std::string_view timing,
                             std::string_view event) {
  return std::format("{}_hopper_{}_{}", view.name, timing, event);
}

/// REPLACE fires no trigger for the row that it deletes, so the triggers look that row up first.
struct ConflictLookups {
  std::vector<std::string> conditions;  ///< Each finds the row that conflicts with NEW.
  bool is_complete = true;
};

/// The columns whose final value a BEFORE trigger may not see: generated ones, and those where
/// REPLACE substitutes a default for NULL.
std::vector<std::string> list_late_columns(sqlite3* db, const TableName& table) {
  std::vector<std::string> names;
  Statement(db, std::format("PRAGMA {}.table_xinfo({})", quote_name(table.schema),
                            quote_name(table.name)))
      .query({}, [&names](const Statement& row) {
        const bool has_forced_default = row[3].as_integer() != 0 && !row[4].is_null();
        if (has_forced_default || row[6].as_integer() != 0) names.emplace_back(row[1].bytes());
      });
  return names;
}

// An index from CREATE INDEX gets no lookup: once it is dropped, that would scan the table.
ConflictLookups find_conflict_lookups(sqlite3* db, const TableName& table) {
  std::vector<std::string> constraint_indexes;
  Statement(db, std::format("SELECT name FROM {} WHERE type = 'index' AND sql IS NULL AND "
                            "tbl_name = ?1 COLLATE NOCASE ORDER BY name",
                            TableName{table.schema, "sqlite_master"}.sql()))
      .query({Value::text(table.name)},
             [&](const Statement& row) { constraint_indexes.emplace_back(row[0].bytes()); });
  ConflictLookups lookups;
  if (constraint_indexes.empty()) return lookups;
  try {
    const std::vector<std::string> late_columns = list_late_columns(db, table);
    for (const std::string& index : constraint_indexes) {
      std::vector<std::string> terms;
      Statement(
          db, std::format("PRAGMA {}.index_xinfo({})", quote_name(table.schema), quote_name(index)))
          .query({}, [&](const Statement& row) {
            if (row[5].as_integer() == 0) return;
            if (std::ranges::contains(late_columns, row[2].bytes())) lookups.is_complete = false;
            terms.push_back(std::format("src.{0} = new.{0} COLLATE {1}", quote_name(row[2].bytes()),
                                        quote_name(row[4].bytes())));
          });
      if (terms.empty()) return {{}, false};
      lookups.conditions.push_back(join(terms, " AND ", std::identity()));
    }
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_AUTH) throw;
    return {{}, false};
  }
  return lookups;
}

class TriggerWriter {
 public:
  TriggerWriter(const TableName& view, const Source& source)
      : row_groups_(quote_name(CopyTables(view).row_groups.name)),
        table_(quote_name(source.table.name)),
        rowid_(source.get_stable_rowid_name()) {}

  /// The text after the trigger's name.
  [[nodiscard]] std::string format_trigger(std::string_view timing, std::string_view event,
                                           const ConflictLookups& lookups) const {
    const bool is_before = timing == "before";
    const bool is_before_insert = is_before && event == "insert";
    // Before an insert, an automatic rowid reads as -1.
    std::string condition = std::format("new.{} <> -1", rowid_);
    std::vector<std::string> rowids;
    if (event != "insert") rowids.push_back("old." + rowid_);
    if (event != "delete") rowids.push_back("new." + rowid_);
    for (const std::string& lookup : lookups.conditions) {
      if (!is_before || event == "delete") break;
      if (is_before_insert) rowids[0] = std::format("nullif(new.{}, -1)", rowid_);
      rowids.push_back(
          std::format("(SELECT src.{} FROM {} AS src WHERE {})", rowid_, table_, lookup));
      condition += std::format(" OR {} IS NOT NULL", rowids.back());
    }
    // Each insert pays for the size of the trigger's program, even for parts that do not run. So
    // there is no min(), and no WHEN that skips appends.
    return std::format("{} {} ON {}{} BEGIN {} END", timing, event, table_,
                       is_before_insert ? " WHEN " + condition : "",
                       join(rowids, " ", [this](const std::string& rowid) {
                         return std::format(
                             "DELETE FROM {0} WHERE last_rowid = (SELECT last_rowid FROM {0} "
                             "WHERE last_rowid >= {1} ORDER BY 1) AND first_rowid <= {1};",
                             row_groups_, rowid);
                       }));
  }

 private:
  std::string row_groups_;
  std::string table_;
  std::string rowid_;
};

}  // namespace

std::vector<std::string> list_trigger_names(const TableName& view) {
  std::vector<std::string> names;
  for (const std::string_view timing : kTriggerTimings) {
    for (const std::string_view event : kTriggerEvents)
      names.push_back(get_trigger_name(view, timing, event));
  }
  return names;
}

void drop_change_triggers(sqlite3* db, const TableName& view) {
  for (const std::string& name : list_trigger_names(view)) {
    Statement(db, "DROP TRIGGER IF EXISTS " + TableName{view.schema, name}.sql()).run();
  }
}

bool update_change_triggers(sqlite3* db, const TableName& view, const Source& source) {
  const ConflictLookups lookups = find_conflict_lookups(db, source.table);
  const TriggerWriter writer(view, source);
  Statement sql_query(db, std::format("SELECT sql FROM {} WHERE type = 'trigger' AND name = ?1",
                                      TableName{view.schema, "sqlite_master"}.sql()));
  for (const std::string_view timing : kTriggerTimings) {
    for (const std::string_view event : kTriggerEvents) {
      const TableName name{view.schema, get_trigger_name(view, timing, event)};
      const std::string definition = writer.format_trigger(timing, event, lookups);
      std::optional<bool> is_current;
      sql_query.query({Value::text(name.name)}, [&](const Statement& row) {
        is_current = row[0].bytes().ends_with(definition);
      });
      if (is_current == true) continue;
      if (is_current) Statement(db, "DROP TRIGGER " + name.sql()).run();
      Statement(db, std::format("CREATE TRIGGER {} {}", name.sql(), definition)).run();
    }
  }
  return !lookups.is_complete;
}

}  // namespace hopper
