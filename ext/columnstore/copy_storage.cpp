#include "columnstore/copy_storage.h"

#include <algorithm>
#include <utility>

#include "scan/event_scanner.h"
#include "support/hash.h"

namespace hopper {
namespace {

constexpr int kGroupIdShift = 24;
constexpr int kColumnShift = 8;

std::int64_t get_blob_id(std::int64_t group_id, BlobAddress address = {}) {
  return group_id << kGroupIdShift |
         static_cast<std::int64_t>(address.column << kColumnShift | address.index);
}

std::array<Value, 4> make_row_group_row(const RowGroupEntry& group) {
  return {Value::integer(group.rowids.last), Value::integer(group.rowids.first),
          Value::integer(group.is_copied ? group.row_count : 0),
          Value::integer(static_cast<std::int64_t>(group.checksum))};
}

}  // namespace

CopyTables::CopyTables(const TableName& view)
    : manifest{view.schema, view.name + "_manifest"},
      blobs{view.schema, view.name + "_columnstore"},
      row_groups{view.schema, view.name + "_row_groups"} {}

bool CopyTables::exist(sqlite3* db) const {
  return std::ranges::all_of(list(), [db](const TableName& table) {
    return get_table_kind(db, table) == TableKind::kOrdinary;
  });
}

void CopyTables::create_missing(sqlite3* db) const {
  const auto create = [db](const TableName& table, std::string_view columns) {
    if (get_table_kind(db, table) == TableKind::kOrdinary) return;
    Statement(db, std::format("CREATE TABLE {}({})", table.sql(), columns)).run();
  };
  create(manifest, "data BLOB NOT NULL");
  create(blobs, "id INTEGER PRIMARY KEY, data BLOB NOT NULL");
  create(
      row_groups,
      "last_rowid INTEGER PRIMARY KEY, first_rowid INTEGER, row_count INTEGER, checksum INTEGER");
}

bool is_corruption_error(const std::runtime_error& error) {
  const auto* sqlite_error = dynamic_cast<const SqliteError*>(&error);
  return is_unreadable_row_error(error) ||
         (sqlite_error != nullptr && (sqlite_error->code() & 0xFF) == SQLITE_CORRUPT);
}

CopyStorage::CopyStorage(sqlite3* db, CopyTables tables)
    : db_(db),
      tables_(std::move(tables)),
      manifest_query_(db,
                      std::format("SELECT data FROM {} WHERE rowid = 2", tables_.manifest.sql())),
      row_group_query_(db,
                       std::format("SELECT last_rowid, first_rowid, row_count, checksum FROM {} "
                                   "ORDER BY last_rowid",
                                   tables_.row_groups.sql())),
      blob_query_(db, std::format("SELECT data FROM {} WHERE id = ?1", tables_.blobs.sql())) {}

void CopyStorage::match_row_groups(
    const std::vector<RowGroupEntry>& groups,
    const std::function<void(std::optional<std::size_t>, std::int64_t)>& visit) {
  std::size_t index = 0;
  row_group_query_.query({}, [&](const Statement& row) {
    const std::array values{row[0], row[1], row[2], row[3]};
    const std::int64_t last_rowid = values[0].as_integer();
    while (index < groups.size() && groups[index].rowids.last < last_rowid) ++index;
    const bool is_match = index < groups.size() && make_row_group_row(groups[index]) == values;
    visit(is_match ? std::optional(index++) : std::nullopt, last_rowid);
  });
}

std::optional<Manifest> CopyStorage::read_manifest() {
  std::optional<Manifest> manifest;
  try {
    manifest_query_.query({}, [&manifest](const Statement& row) {
      if (const Value data = row[0]; data.has_bytes()) manifest = Manifest::parse(data.bytes());
    });
    if (!manifest) return std::nullopt;
    std::vector<RowGroupEntry> unchanged_groups;
    unchanged_groups.reserve(manifest->groups.size());
    bool has_unknown_row = false;
    match_row_groups(manifest->groups,
                     [&](std::optional<std::size_t> index, std::int64_t /*rowid*/) {
                       if (index) unchanged_groups.push_back(std::move(manifest->groups[*index]));
                       has_unknown_row = has_unknown_row || !index;
                     });
    // The triggers may have deleted such a row in place of the right one.
    if (has_unknown_row) return std::nullopt;
    manifest->groups = std::move(unchanged_groups);
  } catch (const SqliteError& error) {
    if (!is_corruption_error(error)) throw;
    return std::nullopt;
  }
  return manifest;
}

void CopyStorage::read_blob(const RowGroupEntry& group, BlobAddress address, std::uint64_t checksum,
                            const std::function<void(std::string_view)>& visit) {
  bool is_intact = false;
  blob_query_.query({Value::integer(get_blob_id(group.id, address))}, [&](const Statement& row) {
    const Value data = row[0];
    is_intact = data.has_bytes() && hash_bytes(data.bytes()) == checksum;
    if (is_intact) visit(data.bytes());
  });
  if (!is_intact) fail("{}", std::string_view(kCorruptCopyMessage));
}

void CopyStorage::retain_groups(const std::vector<RowGroupEntry>& groups) {
  std::vector<std::int64_t> ids;
  ids.reserve(groups.size());
  for (const RowGroupEntry& group : groups) ids.push_back(group.id);
  std::ranges::sort(ids);
  Statement erase(db_,
                  std::format("DELETE FROM {} WHERE id BETWEEN ?1 AND ?2", tables_.blobs.sql()));
  std::int64_t first = ids.empty() ? INT64_MIN : 0;
  for (const std::int64_t id : ids) {
    if (first < get_blob_id(id))
      erase.run({Value::integer(first), Value::integer(get_blob_id(id) - 1)});
    first = get_blob_id(id + 1);
  }
  erase.run({Value::integer(first), Value::integer(INT64_MAX)});
}

void CopyStorage::write_group(const RowGroupEntry& group, const EncodedRowGroup& encoded) {
  Statement insert(db_, std::format("INSERT INTO {} VALUES (?1, ?2)", tables_.blobs.sql()));
  for (const auto& [address, bytes] : encoded.blobs) {
    insert.run({Value::integer(get_blob_id(group.id, address)), Value::blob(bytes)});
  }
}

void CopyStorage::write_manifest(const Manifest& manifest) {
  std::vector<bool> has_row(manifest.groups.size());
  std::vector<std::int64_t> stale_rows;
  match_row_groups(manifest.groups, [&](std::optional<std::size_t> index, std::int64_t last_rowid) {
    if (index) {
      has_row[*index] = true;
    } else {
      stale_rows.push_back(last_rowid);
    }
  });
  const std::string row_groups = tables_.row_groups.sql();
  Statement erase(db_, std::format("DELETE FROM {} WHERE last_rowid = ?1", row_groups));
  for (const std::int64_t last_rowid : stale_rows) erase.run({Value::integer(last_rowid)});
  Statement insert(db_, std::format("INSERT INTO {} VALUES (?1, ?2, ?3, ?4)", row_groups));
  for (std::size_t i = 0; i < has_row.size(); ++i) {
    if (!has_row[i]) insert.run(make_row_group_row(manifest.groups[i]));
  }
  Statement(db_, std::format("DELETE FROM {} WHERE rowid <> 2", tables_.manifest.sql())).run();
  const std::string bytes = manifest.serialize();
  Statement(db_, std::format("REPLACE INTO {}(rowid, data) VALUES (2, ?1)", tables_.manifest.sql()))
      .run({Value::blob(bytes)});
}

}  // namespace hopper
