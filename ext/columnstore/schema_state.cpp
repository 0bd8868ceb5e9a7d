#include "columnstore/schema_state.h"

#include <algorithm>
#include <map>

#include "columnstore/change_triggers.h"
#include "columnstore/copy_storage.h"
#include "support/hash.h"
#include "support/text.h"

namespace hopper {
namespace {

std::optional<std::int64_t> read_schema_version(sqlite3* db, const std::string& schema) {
  std::optional<std::int64_t> version;
  try {
    Statement(db, std::format("PRAGMA {}.schema_version", quote_name(schema)))
        .query({}, [&version](const Statement& row) { version = row[0].as_integer(); });
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_AUTH) throw;
  }
  return version;
}

}  // namespace

SchemaState::SchemaState(sqlite3* db, const CopyDefinition& definition) {
  const std::vector<std::string> trigger_names = list_trigger_names(definition.view);
  const std::string anchor_name = CopyTables(definition.view).manifest.name;
  std::map<std::string, std::string> trigger_sql;
  std::string trigger_rowids;
  std::int64_t object_count = 0;
  // Another release may read a value differently, and a pragma decides what LIKE means.
  std::string definition_text = HOPPER_VERSION + definition.expression_sql;
  if (lowercase(definition.expression_sql).contains("like")) {
    Statement(db, "SELECT 'a' LIKE 'A'").query({}, [&](const Statement& row) {
      append_value(definition_text, row[0]);
    });
  }

  Statement(db, std::format("SELECT rowid, type, name, tbl_name, sql FROM {} WHERE sql IS NOT NULL "
                            "ORDER BY rowid",
                            TableName{definition.view.schema, "sqlite_master"}.sql()))
      .query({}, [&](const Statement& row) {
        const std::string_view type = row[1].bytes();
        const std::string_view name = row[2].bytes();
        const bool is_on_source = equals_ignoring_case(row[3].bytes(), definition.source.name);
        // SQLite adds its own tables along with others.
        if (!name.starts_with("sqlite_")) ++object_count;
        if (type == "trigger" && is_on_source && std::ranges::contains(trigger_names, name)) {
          trigger_sql.emplace(name, row[4].bytes());
          append_value(trigger_rowids, row[0]);
        } else if (type == "index" && is_on_source) {
          has_unique_index = has_unique_index || row[4].bytes().starts_with("CREATE UNIQUE");
        } else if (type == "table" && name == anchor_name) {
          // A column that is dropped and added again would leave no trace.
          can_identify_triggers =
              trigger_sql.size() == trigger_names.size() && !definition.has_all_columns;
        }
      });
  for (const auto& [name, sql] : trigger_sql) definition_text += sql;
  identity.definition_hash = hash_bytes(definition_text);
  identity.object_hash = hash_bytes(trigger_rowids);
  if (const std::optional<std::int64_t> version = read_schema_version(db, definition.view.schema)) {
    identity.change_count = *version - object_count;
  }
}

CopyTrust SchemaState::get_trust(const Manifest& manifest) const {
  if (manifest.schema.definition_hash != identity.definition_hash ||
      manifest.schema.object_hash != identity.object_hash) {
    return CopyTrust::kNone;
  }
  if (!identity.change_count || manifest.schema.change_count != identity.change_count) {
    // A unique index may have come and gone.
    return can_identify_triggers ? CopyTrust::kAfterCountCheck : CopyTrust::kNone;
  }
  return manifest.needs_count_check || has_unique_index ? CopyTrust::kAfterCountCheck
                                                        : CopyTrust::kFull;
}

}  // namespace hopper
