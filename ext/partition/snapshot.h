#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scan/grouping.h"
#include "scan/row_reader.h"
#include "scan/row_store.h"
#include "sqlite/statement.h"
#include "support/bytes.h"

namespace hopper {

/// Whole groups of the source's rows, copied. Later writes do not change it. After `finish`, a
/// group is identified by its rank in ascending order.
class Snapshot {
 public:
  /// Each row has `width` values, of which the first are the keys.
  Snapshot(std::size_t width, KeyOrder& order, InterruptChecker& interrupt)
      : width_(width), order_(order), interrupt_(interrupt), grouping_(order, interrupt) {}

  /// Runs `query`, and adds the groups that no earlier query has added. Returns its row count.
  std::size_t add_groups(Statement& query, std::span<const Value> parameters);
  void add_groups(RowReader& reader);
  void finish() { sorted_groups_ = grouping_.get_sorted_groups(); }

  [[nodiscard]] std::size_t get_row_count() const { return row_count_; }
  [[nodiscard]] std::size_t get_group_count() const { return sorted_groups_.size(); }

  [[nodiscard]] Value get_key(std::uint32_t rank, std::size_t key_index) const {
    return grouping_.get_key(sorted_groups_[rank], key_index);
  }

  /// How many rows precede the group. The first call counts all rows.
  std::size_t get_group_offset(std::uint32_t rank);

  /// For each row, in order, its number from 1 in `whole`, which has the same columns.
  ///
  /// An index may return a view's rows in another order, so this matches them by content. A row
  /// that is no longer in `whole` gets 0.
  Buffer<std::int64_t> match_row_numbers(Snapshot& whole);

  /// For a scan of all groups: call it before reading each.
  void prefetch_groups(std::size_t rank) const {
    if (rank % RowStore::kPrefetchGroupCount != 0) return;
    store_.prefetch(std::span(sorted_groups_).subspan(rank));
  }

  /// Iterates over the rows of a group, in the order of the query.
  class Rows {
   public:
    void start_group(Snapshot& snapshot, std::uint32_t rank);

    /// Moves to the next row, if there is one.
    [[gnu::always_inline]] bool next() {
      if (bytes_.done() && !read_chunk(chunks_.next())) return false;
      const std::size_t remaining_size = bytes_.get_remaining_size();
      const auto key_flags = bytes_.fixed<std::uint8_t>();
      for (std::size_t i = 0; i < values_.size(); ++i) {
        values_[i] = i < kMaxFlaggedKeys && (key_flags >> i & 1) != 0 ? keys_[i] : bytes_.value();
      }
      row_offset_ = chunk_.size() - remaining_size;
      return true;
    }

    Value operator[](std::size_t position) const { return values_[position]; }

    /// Of the current row. Equal in two snapshots of one projection exactly if the values are.
    [[nodiscard]] std::string_view get_encoded_row() const {
      return chunk_.substr(row_offset_, chunk_.size() - bytes_.get_remaining_size() - row_offset_);
    }

    [[nodiscard]] RowStore::RowAddress get_address() const {
      return chunks_.get_address(chunk_.substr(row_offset_));
    }

    /// Directly after `start_group`: makes `next` move to this row of the group.
    void seek(const RowStore::RowAddress& address) { read_chunk(chunks_.read_at(address)); }

   private:
    bool read_chunk(std::string_view chunk);

    RowStore::Reader chunks_;
    std::string_view chunk_;
    std::size_t row_offset_ = 0;
    ByteReader bytes_;
    std::vector<Value> keys_;
    std::vector<Value> values_;
  };

 private:
  class Writer;

  /// The rank of the group whose keys equal those of a group of `other`.
  [[nodiscard]] std::optional<std::uint32_t> find_group(const Snapshot& other,
                                                        std::uint32_t other_rank) const;

  // A row is a byte of flags and its values. A flagged key is left out, because the group has it.
  static constexpr std::size_t kMaxFlaggedKeys = 8;

  std::size_t width_;
  KeyOrder& order_;
  InterruptChecker& interrupt_;
  Grouping grouping_;
  RowStore store_;
  std::vector<std::uint32_t> sorted_groups_;
  Buffer<std::size_t> group_offsets_;
  std::size_t row_count_ = 0;
};

}  // namespace hopper
