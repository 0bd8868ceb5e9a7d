// The list of a columnstore's row groups, and the state of the schema that they were copied under.
//
//   format version (1 byte), definition hash (8), object hash (8), schema change count (a value),
//   needs count check (1), group count (varint), the groups, a checksum of all that (8)
//   group: id, first rowid, last rowid and row count (signed varints), is copied (1),
//          the checksum of its directory (8), its time bounds
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "columnstore/time_bounds.h"
#include "scan/event_query.h"

namespace hopper {

struct RowGroupEntry {
  std::int64_t id = 0;
  RowidRange rowids;
  std::int64_t row_count = 0;  ///< Of the source, whatever the view's condition.
  /// False if a row could not be read. Queries read the range from the source, and a refresh skips
  /// it until it changes.
  bool is_copied = false;
  std::uint64_t checksum = 0;
  TimeBounds time_bounds;
};

/// See `SchemaState`.
struct SchemaIdentity {
  std::uint64_t definition_hash = 0;
  std::uint64_t object_hash = 0;
  std::optional<std::int64_t> change_count;

  bool operator==(const SchemaIdentity&) const = default;
};

struct Manifest {
  SchemaIdentity schema;
  bool needs_count_check = false;  ///< A UNIQUE constraint can delete rows unseen by the triggers.
  std::vector<RowGroupEntry> groups;  ///< Ascending and disjoint.

  /// Nothing for a corrupt manifest, or one of another version.
  static std::optional<Manifest> parse(std::string_view bytes);
  [[nodiscard]] std::string serialize() const;
};

/// The rowids that none of `groups` has.
std::vector<RowidRange> list_gaps(const std::vector<RowGroupEntry>& groups);

}  // namespace hopper
