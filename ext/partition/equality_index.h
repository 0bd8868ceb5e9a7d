#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "partition/partition_row_reader.h"
#include "scan/equality.h"
#include "scan/hash_index.h"

namespace hopper {

/// An equality that narrows a scan of the table.
struct EqualityTerm {
  std::optional<std::size_t> column;  ///< An index into `Layout::columns`; nothing for the rowid.
  Equality equality;
  EqualityHasher hasher;
  /// An index into `Layout::groups`, if the term compares a key under its own collation.
  std::optional<std::size_t> key_index;

  /// Whether the rows of a group all have one hash.
  [[nodiscard]] bool selects_groups() const { return key_index && !hasher.has_custom_collation(); }

  bool operator==(const EqualityTerm& other) const {
    return column == other.column && equality == other.equality;
  }
};

/// A term, and the values that it accepts in one scan.
struct BoundTerm {
  const EqualityTerm* term;
  std::vector<OwnedValue> values;
};

/// Calls `visit(span<const Value>)` for each combination of one value from each term, until that
/// returns false.
template <class Visit>
void visit_combinations(std::span<const BoundTerm* const> terms, Visit visit) {
  std::size_t count = 1;
  for (const BoundTerm* term : terms) count *= term->values.size();
  std::vector<Value> values(terms.size());
  for (std::size_t combination = 0; combination < count; ++combination) {
    for (std::size_t i = 0, rest = combination; i < terms.size(); ++i) {
      values[i] = terms[i]->values[rest % terms[i]->values.size()].view();
      rest /= terms[i]->values.size();
    }
    if (!visit(std::span<const Value>(values))) return;
  }
}

/// Finds the groups or the rows of a snapshot that may satisfy some equalities.
class EqualityIndex {
 public:
  /// How one term is hashed.
  struct Key {
    const EqualityTerm* term;
    /// By the class of equal text under an application's collation, and not by `term->hasher`.
    bool is_collated;

    auto operator<=>(const Key&) const = default;
  };

  /// Nothing if no hash finds all matches of these values.
  static std::optional<Key> choose_key(const BoundTerm& bound);

  /// Its items are group ranks. Each key's term `selects_groups`.
  EqualityIndex(std::span<const Key> keys, const Snapshot& snapshot, InterruptChecker& interrupt);

  /// Its items are indexes into `get_location`.
  EqualityIndex(std::span<const Key> keys, sqlite3* db, GroupedRows& rows,
                PartitionRowReader& reader, InterruptChecker& interrupt);

  /// Replaces `items`, in ascending order. `terms` correspond to the keys.
  void find_items(std::span<const BoundTerm* const> terms, Buffer<std::uint32_t>& items);

  [[nodiscard]] const RowLocation& get_location(std::uint32_t item) const {
    return locations_[item];
  }

 private:
  struct TextClasses {
    TextClasses(sqlite3* db, const std::string& collation, InterruptChecker& interrupt)
        : order(db, {&collation, 1}), grouping(order, interrupt) {}

    KeyOrder order;
    Grouping grouping;
  };

  template <class GetValue>
  std::uint64_t hash_values(GetValue get_value);

  std::vector<Key> keys_;
  InterruptChecker& interrupt_;
  std::vector<std::unique_ptr<TextClasses>> text_classes_;  // For each key; null unless collated.
  Buffer<RowLocation> locations_;
  std::optional<HashIndex> index_;
};

}  // namespace hopper
