// The tables of a columnstore view NAME:
//
//   NAME_manifest(data)         one row, with rowid 2. VACUUM and .dump make that 1 whenever they
//                               may renumber the source's rows, which discards the copy.
//   NAME_columnstore(id, data)  the blobs; id = group << 24 | column << 8 | index
//   NAME_row_groups(last_rowid, first_rowid, row_count, checksum)
//                               the groups whose rows are unchanged. Triggers delete from it, so it
//                               cannot be a shadow table.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "columnstore/manifest.h"
#include "columnstore/row_group.h"
#include "sqlite/names.h"
#include "sqlite/statement.h"

namespace hopper {

constexpr std::array<std::string_view, 2> kColumnstoreShadowSuffixes{"manifest", "columnstore"};

struct CopyTables {
  explicit CopyTables(const TableName& view);

  [[nodiscard]] std::array<TableName, 3> list() const { return {manifest, blobs, row_groups}; }
  /// Whether all are ordinary tables.
  [[nodiscard]] bool exist(sqlite3* db) const;
  void create_missing(sqlite3* db) const;

  TableName manifest;
  TableName blobs;
  TableName row_groups;
};

/// Whether reading the copy failed because of its content.
bool is_corruption_error(const std::runtime_error& error);

/// Reads and writes tables that exist.
class CopyStorage {
 public:
  CopyStorage(sqlite3* db, CopyTables tables);

  /// The manifest with only its unchanged groups. Nothing if it is missing or corrupt.
  std::optional<Manifest> read_manifest();

  /// Passes the bytes to `visit`. An error if they are missing or have another checksum.
  void read_blob(const RowGroupEntry& group, BlobAddress address, std::uint64_t checksum,
                 const std::function<void(std::string_view)>& visit);

  /// Deletes the blobs of all other groups.
  void retain_groups(const std::vector<RowGroupEntry>& groups);
  void write_group(const RowGroupEntry& group, const EncodedRowGroup& encoded);
  /// Marks exactly the manifest's groups as unchanged.
  void write_manifest(const Manifest& manifest);

 private:
  /// Calls `visit(group_index, last_rowid)` for each row of NAME_row_groups. The index is that of
  /// the row's group, if it has one.
  void match_row_groups(const std::vector<RowGroupEntry>& groups,
                        const std::function<void(std::optional<std::size_t>, std::int64_t)>& visit);

  sqlite3* db_;
  CopyTables tables_;
  Statement manifest_query_;
  Statement row_group_query_;
  Statement blob_query_;
};

}  // namespace hopper
