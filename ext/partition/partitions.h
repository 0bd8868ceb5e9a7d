#pragma once

#include <map>
#include <memory>
#include <vector>

#include "partition/equality_index.h"

namespace hopper {

/// One read of the source, with the indexes that joins have needed so far.
struct Partitions : GroupedRows {
  using GroupedRows::GroupedRows;

  struct LazyIndex {
    std::size_t request_count = 0;
    std::unique_ptr<EqualityIndex> index;
  };

  std::map<std::vector<EqualityIndex::Key>, LazyIndex> indexes;
  /// For a lookup in a source without rowids: the rowid of each row. Empty until it is needed.
  Buffer<std::int64_t> rowids;
};

}  // namespace hopper
