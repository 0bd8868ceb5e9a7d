#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "columnstore/copy_storage.h"
#include "columnstore/schema_state.h"
#include "scan/event_scanner.h"

namespace hopper {

/// A view's columnar copy of its source. Like the scanner, it is valid for one version of the
/// schema.
class Columnstore {
 public:
  enum class Refresh : std::uint8_t { kChangedRows, kAllRows };

  Columnstore(sqlite3* db, CopyDefinition definition, EventScanner& scanner,
              InterruptChecker& interrupt);

  /// The requested events, from the copy where it is current and from the source elsewhere. The
  /// result keeps `owner`, which must keep this object and the scanner.
  std::shared_ptr<EventSource> read_events(const EventRequest& request,
                                           std::shared_ptr<void> owner);

  /// Creates what is missing of the copy, and fills it. A failure changes nothing.
  void refresh(Refresh scope);

  /// An error if a name that the copy needs is taken.
  static void require_free_names(sqlite3* db, const TableName& view);
  static void drop(sqlite3* db, const TableName& view);
  /// The next refresh copies all rows again.
  static void rename(sqlite3* db, const TableName& view, const std::string& new_name);

 private:
  /// The groups that equal the source's rows.
  std::vector<RowGroupEntry> list_current_groups(bool finds_each_changed_group);
  bool passes_count_check(const Manifest& manifest);
  std::int64_t count_rows(RowidRange rowids);

  void copy_changed_rows(std::vector<RowGroupEntry> groups, bool needs_count_check);
  /// Appends groups for the rows within `rowids`.
  void copy_rows(RowidRange rowids, std::int64_t& next_id, std::vector<RowGroupEntry>& groups);
  /// The first rows within `rowids` that fit one group.
  RowGroupEntry find_next_group(RowidRange rowids);
  void copy_group(RowGroupEntry& group);

  [[nodiscard]] std::string format_rowid_query(std::string_view select_list,
                                               std::string_view suffix = "") const;

  sqlite3* db_;
  CopyDefinition definition_;
  CopyTables tables_;
  EventScanner& scanner_;
  InterruptChecker& interrupt_;
  SchemaState schema_;
  std::optional<CopyStorage> storage_;
  std::string rowid_name_;          // Empty unless the source is a rowid table.
  std::string last_checked_state_;  // At which the count check last passed.
};

}  // namespace hopper
