// Whether the triggers can have missed a write since the last refresh, judged from the schema.
#pragma once

#include <cstdint>
#include <string>

#include "columnstore/manifest.h"
#include "sqlite/names.h"

namespace hopper {

/// What a columnstore copies.
struct CopyDefinition {
  TableName view;
  TableName source;
  std::string expression_sql;  ///< Changes whenever the meaning of the copy does.
  bool has_all_columns = false;
};

enum class CopyTrust : std::uint8_t { kNone, kAfterCountCheck, kFull };

struct SchemaState {
  SchemaState(sqlite3* db, const CopyDefinition& definition);

  [[nodiscard]] CopyTrust get_trust(const Manifest& manifest) const;

  /// - `definition_hash` covers hopper's version, the expressions, and the triggers' SQL.
  /// - `object_hash` covers the triggers' rowids in `sqlite_master`.
  /// - `change_count` is `schema_version` less the number of objects. CREATE leaves it as it is;
  ///   DROP, ALTER and VACUUM raise it.
  SchemaIdentity identity;
  /// Whether a trigger that is dropped and created again must get another rowid, because a table of
  /// the copy follows it in `sqlite_master`.
  bool can_identify_triggers = false;
  bool has_unique_index = false;  ///< From CREATE UNIQUE INDEX.
};

}  // namespace hopper
