// All rows of a call, kept so that a join or a correlated subquery looks them up.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "events/event_source.h"
#include "query/query_plan.h"
#include "query/report_layout.h"
#include "scan/equality.h"
#include "support/buffer.h"

namespace hopper {

/// The value of a computed column.
[[gnu::always_inline]] inline Value read_result_cell(const ResultBatch& batch, std::size_t column,
                                                     std::size_t row,
                                                     const ValueDictionary& dictionary) {
  const PackedValue value(batch.columns[column][row]);
  if (!value.is_real() && value.has_tag(PackedValue::Tag::kResultBlob)) {
    return Value::blob(batch.blobs[static_cast<std::size_t>(value.get_payload())]);
  }
  return dictionary.unpack(value);
}

/// An equality of a plan, with the hashes of its values.
struct HashedEquality {
  const ColumnEquality* condition = nullptr;
  std::vector<std::uint64_t> hashes;
};

class StoredResults {
 public:
  struct Entry {
    Ticks start;
    Ticks max_end;  ///< Of this entry and of the earlier ones with its hash.
    std::uint64_t hash;
    std::uint32_t batch;
    std::uint32_t row;
  };

  /// Rows that may satisfy the conditions of a lookup.
  struct Matches {
    std::span<const Entry> entries;
    std::vector<Entry> storage;  ///< Of `entries`, unless they are a range of an index.
  };

  StoredResults(const ReportLayout& layout, std::shared_ptr<const ColumnSelection> selection,
                std::shared_ptr<EventSource> source, std::vector<ResultBatch> batches);

  [[nodiscard]] const std::shared_ptr<const ColumnSelection>& get_selection() const {
    return selection_;
  }
  [[nodiscard]] const std::shared_ptr<EventSource>& get_source() const { return source_; }
  [[nodiscard]] const ResultBatch& get_batch(std::size_t index) const { return batches_[index]; }

  /// Builds an index for these equalities on first use. The conditions outlive this object.
  void find_rows(std::span<const HashedEquality> equalities, const BoundFilter& filter,
                 bool needs_row_order, Matches& matches, InterruptChecker& interrupt);

 private:
  /// By the hash of the equalities' columns, and then by start.
  struct Index {
    std::vector<const ColumnEquality*> conditions;
    Buffer<Entry> entries;
    bool is_in_row_order = true;  ///< Within each hash.
    std::span<const Entry> last_run;
  };

  Index& get_index(std::span<const HashedEquality> equalities, InterruptChecker& interrupt);
  [[nodiscard]] Buffer<Entry> list_entries(const Index& index, InterruptChecker& interrupt) const;
  static std::span<const Entry> find_range(Index& index, std::uint64_t hash,
                                           const BoundFilter& filter);

  const ReportLayout& layout_;
  std::shared_ptr<const ColumnSelection> selection_;
  std::shared_ptr<EventSource> source_;
  std::vector<ResultBatch> batches_;
  std::vector<std::unique_ptr<Index>> indexes_;
  std::vector<std::uint64_t> lookup_hashes_;
};

}  // namespace hopper
