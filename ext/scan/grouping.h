#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "events/key_table.h"
#include "sqlite/statement.h"

namespace hopper {

/// Compares key values as GROUP BY does.
class KeyOrder {
 public:
  /// One collation name for each key.
  KeyOrder(sqlite3* db, std::span<const std::string> collations);

  [[nodiscard]] std::size_t get_key_count() const { return collators_.size(); }

  /// Whether all text compares by its bytes in UTF-8.
  [[nodiscard]] bool is_binary() const { return is_binary_; }

  std::weak_ordering compare(std::size_t key_index, Value a, Value b);

 private:
  // SQLite compares the text of these keys itself: it alone has the application's collations.
  std::vector<std::optional<Statement>> collators_;
  bool is_binary_ = true;
};

/// Assigns rows to groups by any number of keys. With none, all rows are in group 0.
///
/// Equal keys may have several representations, such as 'a' and 'A', or 1 and 1.0. A group's id is
/// the key table's id for its first representation, so group ids may have gaps.
class Grouping {
 public:
  Grouping(KeyOrder& order, InterruptChecker& interrupt)
      : order_(order),
        interrupt_(interrupt),
        has_aliases_(!order.is_binary()),
        collated_groups_(GroupLess{this}) {}
  Grouping(const Grouping&) = delete;
  Grouping& operator=(const Grouping&) = delete;
  ~Grouping() = default;

  /// The values of all keys as one value, valid until the next call.
  Value encode_key(std::span<const Value> key) {
    return key.size() == 1 ? key[0] : encode_composite_key(key);
  }

  /// The id of the group of a key from `encode_key`. Adds the group if it is new.
  [[gnu::always_inline]] std::uint32_t find_group(const PackedKey& encoded_key) {
    const std::uint32_t key_id = keys_.intern(encoded_key);
    return has_aliases_ ? resolve_alias(key_id) : key_id;
  }

  void reserve_more(std::size_t count) { keys_.reserve_more(count, interrupt_); }

  /// Its size is above every group id.
  [[nodiscard]] const KeyTable& get_key_table() const { return keys_; }

  // Both from the group's first row, and valid until the next `find_group` or `reserve_more`.
  [[nodiscard]] Value get_encoded_key(std::uint32_t group) const { return keys_[group]; }
  [[nodiscard]] Value get_key(std::uint32_t group, std::size_t key_index) const {
    return decode_key(keys_[group], order_.get_key_count(), key_index);
  }

  /// One of the `key_count` values that `encode_key` was given.
  static Value decode_key(Value encoded_key, std::size_t key_count, std::size_t key_index);

  /// All groups, ascending.
  std::vector<std::uint32_t> get_sorted_groups();

 private:
  struct GroupLess {
    Grouping* grouping;
    bool operator()(std::uint32_t a, std::uint32_t b) const;
  };

  Value encode_composite_key(std::span<const Value> key);
  std::uint32_t resolve_alias(std::uint32_t key_id);
  std::uint32_t find_binary_group(std::uint32_t key_id);

  KeyOrder& order_;
  InterruptChecker& interrupt_;
  KeyTable keys_;
  std::string encoded_key_;

  bool has_aliases_;
  Buffer<std::uint32_t> groups_by_key_id_;
  std::set<std::uint32_t, GroupLess> collated_groups_;
  // For binary composite keys, once one has held a whole REAL.
  KeyTable canonical_keys_;
  Buffer<std::uint32_t> groups_by_canonical_id_;
};

}  // namespace hopper
