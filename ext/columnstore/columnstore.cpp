#include "columnstore/columnstore.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "columnstore/change_triggers.h"
#include "columnstore/columnstore_events.h"
#include "columnstore/requirements.h"
#include "sqlite/statement_transaction.h"

namespace hopper {

Columnstore::Columnstore(sqlite3* db, CopyDefinition definition, EventScanner& scanner,
                         InterruptChecker& interrupt)
    : db_(db),
      definition_(std::move(definition)),
      tables_(definition_.view),
      scanner_(scanner),
      interrupt_(interrupt),
      schema_(db, definition_) {
  if (get_table_kind(db, definition_.source) != TableKind::kOrdinary) return;
  rowid_name_ = Source(db, definition_.source).get_stable_rowid_name();
  if (rowid_name_.empty() || !tables_.exist(db)) return;
  try {
    storage_.emplace(db, tables_);
  } catch (const SqliteError& error) {
    if (!is_corruption_error(error)) throw;
  }
}

std::shared_ptr<EventSource> Columnstore::read_events(const EventRequest& request,
                                                      std::shared_ptr<void> owner) {
  std::vector<RowGroupEntry> groups = list_current_groups(false);
  // A scan of the source reports times of the wrong type.
  std::erase_if(groups, [&request](const RowGroupEntry& group) {
    return !group.is_copied || !group.time_bounds.matches_type(*request.axis);
  });
  if (groups.empty() || !storage_) return scanner_.read_events(request);
  return std::make_shared<ColumnstoreEvents>(request, std::move(groups), *storage_, scanner_,
                                             interrupt_, std::move(owner));
}

std::vector<RowGroupEntry> Columnstore::list_current_groups(bool finds_each_changed_group) {
  std::optional<Manifest> manifest = storage_ ? storage_->read_manifest() : std::nullopt;
  const CopyTrust trust = manifest ? schema_.get_trust(*manifest) : CopyTrust::kNone;
  if (!manifest || trust == CopyTrust::kNone) return {};
  if (trust == CopyTrust::kAfterCountCheck && !passes_count_check(*manifest)) {
    if (!finds_each_changed_group) return {};
    std::erase_if(manifest->groups, [this](const RowGroupEntry& group) {
      return count_rows(group.rowids) != group.row_count;
    });
  }
  return std::move(manifest->groups);
}

// The only change that the triggers can miss is REPLACE deleting a row, which lowers the count.
bool Columnstore::passes_count_check(const Manifest& manifest) {
  unsigned data_version = 0;
  check_result(db_, sqlite3_file_control(db_, definition_.view.schema.c_str(),
                                         SQLITE_FCNTL_DATA_VERSION, &data_version));
  std::string state = manifest.serialize();
  append_fixed(state, data_version);
  append_fixed(state, sqlite3_total_changes(db_));
  if (state == last_checked_state_) return true;

  std::int64_t difference = 0;
  Statement(db_, "SELECT count(*) FROM " + definition_.source.sql())
      .query({}, [&difference](const Statement& row) { difference = row[0].as_integer(); });
  for (const RowGroupEntry& group : manifest.groups) difference -= group.row_count;
  for (const RowidRange gap : list_gaps(manifest.groups)) difference -= count_rows(gap);
  if (difference == 0) last_checked_state_ = std::move(state);
  return difference == 0;
}

std::string Columnstore::format_rowid_query(std::string_view select_list,
                                            std::string_view suffix) const {
  return std::format("SELECT {0} FROM (SELECT {1} AS id FROM {2} WHERE {1} BETWEEN ?1 AND ?2 {3})",
                     select_list, rowid_name_, definition_.source.sql(), suffix);
}

std::int64_t Columnstore::count_rows(RowidRange rowids) {
  std::int64_t row_count = 0;
  Statement(db_, format_rowid_query("count(*)"))
      .query({Value::integer(rowids.first), Value::integer(rowids.last)},
             [&row_count](const Statement& row) { row_count = row[0].as_integer(); });
  interrupt_.record_work(static_cast<std::size_t>(row_count));
  return row_count;
}

void Columnstore::refresh(Refresh scope) {
  const Source source(db_, definition_.source);
  require_copyable_source(definition_.view, source);
  std::vector<RowGroupEntry> groups;
  if (scope == Refresh::kChangedRows) groups = list_current_groups(true);
  if (!storage_) {
    // The tables follow the triggers, so that `SchemaState` can identify those.
    update_change_triggers(db_, definition_.view, source);
    tables_.create_missing(db_);
    storage_.emplace(db_, tables_);
  }
  StatementTransaction(db_, tables_.blobs.sql(), "data").run([&] {
    const bool needs_count_check = update_change_triggers(db_, definition_.view, source);
    copy_changed_rows(std::move(groups), needs_count_check);
  });
}

void Columnstore::copy_changed_rows(std::vector<RowGroupEntry> groups, bool needs_count_check) {
  // A small group is copied again with the new rows after it, unless it is much larger than they
  // are. So many small refreshes leave few groups, and copy each row O(log n) times.
  for (const RowidRange gap : list_gaps(groups)) {
    std::int64_t row_count = find_next_group(gap).row_count;
    for (std::int64_t first = gap.first; row_count > 0 && first != INT64_MIN;) {
      const auto previous = std::ranges::find(
          groups, first - 1, [](const RowGroupEntry& group) { return group.rowids.last; });
      if (previous == groups.end() || !previous->is_copied || previous->row_count > 2 * row_count ||
          std::cmp_greater(2 * previous->row_count, kRowsPerGroup)) {
        break;
      }
      row_count += previous->row_count;
      first = previous->rowids.first;
      groups.erase(previous);
    }
  }
  storage_.value().retain_groups(groups);

  std::int64_t next_id = 0;
  for (const RowGroupEntry& group : groups) next_id = std::max(next_id, group.id + 1);
  for (const RowidRange gap : list_gaps(groups)) copy_rows(gap, next_id, groups);
  std::ranges::sort(groups, {}, [](const RowGroupEntry& group) { return group.rowids.last; });
  storage_.value().write_manifest(
      {SchemaState(db_, definition_).identity, needs_count_check, std::move(groups)});
}

RowGroupEntry Columnstore::find_next_group(RowidRange rowids) {
  RowGroupEntry group;
  group.rowids = rowids;
  Statement(db_, format_rowid_query("count(*), max(id)",
                                    std::format("ORDER BY 1 LIMIT {}", kRowsPerGroup)))
      .query({Value::integer(rowids.first), Value::integer(rowids.last)},
             [&](const Statement& row) {
               group.row_count = row[0].as_integer();
               // The last group ends at its last row, so that appends change no group.
               if (std::cmp_equal(group.row_count, kRowsPerGroup) || rowids.last == INT64_MAX) {
                 group.rowids.last = row[1].as_integer();
               }
             });
  return group;
}

void Columnstore::copy_rows(RowidRange rowids, std::int64_t& next_id,
                            std::vector<RowGroupEntry>& groups) {
  for (RowGroupEntry group; (group = find_next_group(rowids)).row_count > 0;) {
    group.id = next_id++;
    copy_group(group);
    groups.push_back(group);
    if (group.rowids.last == rowids.last) break;
    rowids.first = group.rowids.last + 1;
  }
}

void Columnstore::copy_group(RowGroupEntry& group) {
  EventRequest request = scanner_.make_full_request();
  request.needs_indexed_copies = true;
  EncodedRowGroup encoded;
  try {
    encoded = encode_row_group(*scanner_.read_events(request, group.rowids), interrupt_);
  } catch (const std::runtime_error& error) {
    if (!is_unreadable_row_error(error)) throw;
    return;
  }
  // The limit applies to the whole record.
  const auto max_size = static_cast<std::size_t>(sqlite3_limit(db_, SQLITE_LIMIT_LENGTH, -1)) / 2;
  group.is_copied = std::ranges::all_of(
      encoded.blobs, [max_size](const auto& blob) { return blob.bytes.size() <= max_size; });
  if (!group.is_copied) return;
  group.checksum = encoded.directory_checksum;
  group.time_bounds = encoded.time_bounds;
  storage_.value().write_group(group, encoded);
}

void Columnstore::require_free_names(sqlite3* db, const TableName& view) {
  for (const TableName& table : CopyTables(view).list()) {
    if (get_table_kind(db, table) == TableKind::kMissing) continue;
    fail("columnstore=on needs the table name {}, which is taken; choose another name for the view",
         quote_text(table.name));
  }
}

void Columnstore::drop(sqlite3* db, const TableName& view) {
  drop_change_triggers(db, view);
  for (const TableName& table : CopyTables(view).list()) {
    if (get_table_kind(db, table) == TableKind::kOrdinary)
      Statement(db, "DROP TABLE " + table.sql()).run();
  }
}

void Columnstore::rename(sqlite3* db, const TableName& view, const std::string& new_name) {
  drop_change_triggers(db, view);
  const auto tables = CopyTables(view).list();
  const auto new_tables = CopyTables({view.schema, new_name}).list();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (get_table_kind(db, tables[i]) != TableKind::kOrdinary) continue;
    Statement(db, "DELETE FROM " + tables[i].sql()).run();
    Statement(db, std::format("ALTER TABLE {} RENAME TO {}", tables[i].sql(),
                              quote_name(new_tables[i].name)))
        .run();
  }
}

}  // namespace hopper
