#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "partition/partitions.h"
#include "scan/prepared_source.h"

namespace hopper {

/// What a table keeps of its source between statements.
struct PartitionSource {
  /// An error if the source no longer has the layout's columns.
  PartitionSource(sqlite3* db, const std::string& home_schema, const Layout& layout);

  PreparedSource prepared;
  KeyOrder key_order;
};

/// Reads the source for one statement. Lookups go through the source's indexes for as long as that
/// is cheaper than one copy of the whole source.
class SourceReader {
 public:
  /// `allows_lookups` is false if a later read could see the statement's own writes.
  SourceReader(std::shared_ptr<PartitionSource> source, const Layout& layout, ColumnUsage usage,
               bool allows_lookups, InterruptChecker& interrupt);

  [[nodiscard]] const SourceProjection& get_projection() const { return projection_; }

  /// The groups that may satisfy `terms`, which all have a `key_index`. Null if the caller is to
  /// search the whole source instead.
  std::shared_ptr<Partitions> look_up_groups(std::span<const BoundTerm* const> terms);

  const std::shared_ptr<Partitions>& read_whole_source();

  /// The table's rowid for what `PartitionRowReader::get_rowid` gives in `partitions`.
  std::int64_t convert_rowid(Partitions& partitions, std::int64_t rowid);

 private:
  static constexpr std::size_t kMaxCachedLookupCount = 2048;

  std::shared_ptr<Partitions> create_partitions();
  std::shared_ptr<Partitions> run_lookup(std::span<const BoundTerm* const> terms);
  void add_matching_groups(Snapshot& snapshot, std::span<const BoundTerm* const> terms,
                           std::span<const Value> values);
  bool is_whole_source_cheaper();

  std::shared_ptr<PartitionSource> source_;
  const Layout& layout_;
  SourceProjection projection_;
  bool allows_lookups_;
  InterruptChecker& interrupt_;

  std::shared_ptr<Partitions> whole_source_;
  boost::unordered_flat_map<std::string, std::shared_ptr<Partitions>, std::hash<std::string>>
      lookups_;
  std::string lookup_key_;
  // Both in rows of a full scan.
  std::int64_t lookup_cost_ = 0;
  std::int64_t min_source_size_ = 0;
  std::int64_t last_unmatched_rowid_ = 0;
};

}  // namespace hopper
