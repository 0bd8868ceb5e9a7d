// The events of one range of rowids, by key and then in the order of their rowids.
//
// A row group is a set of blobs. Each has a column and an index:
//
//   column 0, index 0       the directory
//   column 1, index B       block B of the times
//   column 2 + I, index B   block B of input I
//   column 2 + I, index 255 the dictionary of input I: its text, blobs and large integers, as
//   values
//
//   directory: key count (varint); for each key its value and event count (varint); for each block
//              its time bounds; then for each column from 1 on, a checksum (8 bytes) of each block
//              and one of its dictionary, which is 0 if there is none
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "columnstore/column_block.h"
#include "columnstore/time_bounds.h"
#include "scan/scanned_events.h"

namespace hopper {

constexpr std::size_t kRowsPerGroup = 32 * kRowsPerBlock;

struct BlobAddress {
  static constexpr std::size_t kTimeColumn = 1;
  static constexpr std::size_t kFirstInputColumn = 2;
  static constexpr std::size_t kDictionaryIndex = 255;

  std::size_t column = 0;
  std::size_t index = 0;
};

struct EncodedRowGroup {
  struct Blob {
    BlobAddress address;
    std::string bytes;
  };

  std::vector<Blob> blobs;
  std::uint64_t directory_checksum = 0;
  TimeBounds time_bounds;
};

/// `events` has all inputs, and at most `kRowsPerGroup` events.
EncodedRowGroup encode_row_group(const LiveEvents& events, InterruptChecker& interrupt);

/// A parsed directory, whose keys refer to its bytes. Any corruption is an error.
class RowGroupDirectory {
 public:
  struct Key {
    Value encoded_key;  ///< As `Grouping::encode_key` gives it.
    Frame rows;
  };

  RowGroupDirectory() = default;
  /// Replaces `keys` with those of the row group.
  RowGroupDirectory(std::string_view bytes, const EventQuery& query, std::vector<Key>& keys);

  [[nodiscard]] std::size_t get_block_count() const { return block_bounds_.size(); }
  [[nodiscard]] std::size_t get_block_row_count(std::size_t block) const {
    return std::min(kRowsPerBlock, row_count_ - block * kRowsPerBlock);
  }
  [[nodiscard]] const TimeBounds& get_block_bounds(std::size_t block) const {
    return block_bounds_[block];
  }
  [[nodiscard]] std::uint64_t get_checksum(BlobAddress address) const;

 private:
  std::size_t row_count_ = 0;
  std::vector<TimeBounds> block_bounds_;
  std::string checksums_;
};

}  // namespace hopper
