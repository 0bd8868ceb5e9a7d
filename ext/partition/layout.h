#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "partition/request.h"
#include "scan/source.h"

namespace hopper {

/// The columns of a window_partition table, and where each gets its value.
struct Layout {
  struct Column {
    enum class Role : std::uint8_t {
      kCopy,     ///< Of the source column `index`.
      kAsReal,   ///< The same, read as a number.
      kSummary,  ///< All results as text.
      kResult,   ///< The result `index`, counted field by field and then operation by operation.
    };

    Role role;
    std::size_t index;
    SourceColumn declared;
  };

  /// An error for a name that the source lacks, and for a clash of names.
  Layout(PartitionRequest arguments, std::vector<SourceColumn> columns_of_source);

  [[nodiscard]] std::string format_declarations() const;

  PartitionRequest request;
  std::vector<SourceColumn> source_columns;
  // Both are indexes into `source_columns`.
  std::vector<std::size_t> groups;
  std::vector<std::size_t> fields;
  std::vector<Column> columns;
};

/// For a table whose source cannot be read: the source columns that the request itself implies.
std::vector<SourceColumn> list_implied_columns(const PartitionRequest& request);

}  // namespace hopper
