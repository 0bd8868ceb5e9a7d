#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "partition/source_reader.h"

namespace hopper {

/// The groups or rows that one xFilter returns, in the table's order.
struct Selection {
  enum class Kind : std::uint8_t { kAllGroups, kGroups, kRows };

  std::shared_ptr<Partitions> partitions;
  Kind kind = Kind::kAllGroups;
  Buffer<std::uint32_t> items;  ///< Group ranks, or items of `row_index`.
  const EqualityIndex* row_index = nullptr;

  [[nodiscard]] std::size_t size() const {
    return kind == Kind::kAllGroups ? partitions->snapshot.get_group_count() : items.size();
  }
};

/// What the cursors of one statement share: its reads of the source, and the indexes on them.
class Scan {
 public:
  /// The parameters after `db` are those of `SourceReader`.
  Scan(sqlite3* db, std::shared_ptr<PartitionSource> source, const Layout& layout,
       ColumnUsage usage, bool allows_lookups)
      : db_(db),
        layout_(layout),
        interrupt_(make_interrupt_checker(db)),
        source_reader_(std::move(source), layout, usage, allows_lookups, interrupt_) {}

  SourceReader& get_source_reader() { return source_reader_; }

  std::unique_ptr<PartitionRowReader> create_row_reader() {
    return std::make_unique<PartitionRowReader>(layout_, source_reader_.get_projection(),
                                                interrupt_);
  }

  /// Selects a superset of the rows that satisfy `terms`.
  void select_rows(std::span<const BoundTerm> terms, Selection& selection);

 private:
  std::shared_ptr<Partitions> look_up_groups(std::span<const BoundTerm> terms);
  template <class Accepts>
  void choose_terms(std::span<const BoundTerm> terms, Accepts accepts);
  void choose_index_keys(std::span<const BoundTerm> terms, bool is_for_groups);
  EqualityIndex* find_row_index(Partitions& partitions);

  sqlite3* db_;
  const Layout& layout_;
  InterruptChecker interrupt_;
  SourceReader source_reader_;
  // Reused by each call.
  std::vector<const BoundTerm*> chosen_terms_;
  std::vector<EqualityIndex::Key> index_keys_;
};

}  // namespace hopper
