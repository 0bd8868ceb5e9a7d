#include "query/stored_results.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "support/radix_argsort.h"

namespace hopper {
namespace {

using Entry = StoredResults::Entry;

std::uint64_t combine_hashes(std::uint64_t seed, std::uint64_t hash) {
  return std::rotl(seed, 23) * 0x9E3779B97F4A7C15 + hash;
}

bool precedes_in_row_order(const Entry& a, const Entry& b) {
  return std::tie(a.batch, a.row) < std::tie(b.batch, b.row);
}

Buffer<Entry> sort_by_hash(const Buffer<Entry>& entries, InterruptChecker& interrupt) {
  Buffer<std::int64_t> hashes(entries.size());
  interrupt.for_each(0, entries.size(), [&](std::size_t i) {
    hashes[i] = static_cast<std::int64_t>(entries[i].hash) ^ INT64_MIN;
  });
  RadixArgsort order;
  order.sort<std::int64_t>(hashes, interrupt);
  Buffer<Entry> sorted(entries.size());
  interrupt.for_each(0, sorted.size(), [&](std::size_t i) { sorted[i] = entries[order[i]]; });
  return sorted;
}

}  // namespace

StoredResults::StoredResults(const ReportLayout& layout,
                             std::shared_ptr<const ColumnSelection> selection,
                             std::shared_ptr<EventSource> source, std::vector<ResultBatch> batches)
    : layout_(layout),
      selection_(std::move(selection)),
      source_(std::move(source)),
      batches_(std::move(batches)) {}

Buffer<Entry> StoredResults::list_entries(const Index& index, InterruptChecker& interrupt) const {
  std::vector<EqualityHasher> hashers;
  bool depends_only_on_key = true;
  for (const ColumnEquality* condition : index.conditions) {
    const ReportColumn& column = layout_.columns[condition->column];
    hashers.emplace_back(column.declaration, condition->equality.collation);
    depends_only_on_key = depends_only_on_key && !column.is_computed();
  }
  const auto hash_row = [&](const ResultBatch& batch, std::size_t row) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < hashers.size(); ++i) {
      const std::size_t column = index.conditions[i]->column;
      const Value value =
          layout_.columns[column].is_computed()
              ? read_result_cell(batch, selection_->batch_columns[column], row,
                                 source_->get_dictionary())
              : source_->get_key_value(batch.rows[row].key, layout_.columns[column].index);
      hash = combine_hashes(hash, hashers[i].hash_stored_value(value));
    }
    return hash;
  };

  Buffer<Entry> entries;
  for (std::uint32_t batch_index = 0; batch_index < batches_.size(); ++batch_index) {
    const ResultBatch& batch = batches_[batch_index];
    reserve_more(entries, batch.size(), interrupt);
    for (std::uint32_t row = 0; row < batch.size(); ++row) {
      const bool has_same_hash =
          depends_only_on_key && row > 0 && batch.rows[row].key == batch.rows[row - 1].key;
      entries.push_back({batch.rows[row].start, batch.rows[row].end,
                         has_same_hash ? entries.back().hash : hash_row(batch, row), batch_index,
                         row});
    }
    interrupt.record_work(batch.size());
  }
  return entries;
}

StoredResults::Index& StoredResults::get_index(std::span<const HashedEquality> equalities,
                                               InterruptChecker& interrupt) {
  for (const std::unique_ptr<Index>& index : indexes_) {
    if (std::ranges::equal(index->conditions, equalities, {}, {}, &HashedEquality::condition)) {
      return *index;
    }
  }
  auto index = std::make_unique<Index>();
  for (const HashedEquality& equality : equalities) index->conditions.push_back(equality.condition);
  index->entries = sort_by_hash(list_entries(*index, interrupt), interrupt);

  for (auto begin = index->entries.begin(); begin != index->entries.end();) {
    const auto end = std::find_if(begin, index->entries.end(),
                                  [&](const Entry& entry) { return entry.hash != begin->hash; });
    if (!std::ranges::is_sorted(begin, end, {}, &Entry::start)) {
      index->is_in_row_order = false;
      std::stable_sort(begin, end, [&interrupt](const Entry& a, const Entry& b) {
        interrupt.record_work(1);
        return a.start < b.start;
      });
    }
    interrupt.record_work(static_cast<std::size_t>(end - begin));
    for (++begin; begin != end; ++begin)
      begin->max_end = std::max(begin->max_end, begin[-1].max_end);
  }
  return *indexes_.emplace_back(std::move(index));
}

std::span<const Entry> StoredResults::find_range(Index& index, std::uint64_t hash,
                                                 const BoundFilter& filter) {
  // The outer rows of a join often come by key too.
  if (index.last_run.empty() || index.last_run.front().hash != hash) {
    index.last_run = std::ranges::equal_range(index.entries, hash, {}, &Entry::hash);
  }
  const std::span<const Entry> run = index.last_run;
  const auto begin = std::ranges::partition_point(run, [&filter](const Entry& entry) {
    return entry.start < filter.starts.start || entry.max_end < filter.ends.start;
  });
  // No row starts after its end.
  const Ticks start_limit = std::min(filter.starts.end, filter.ends.end);
  const auto is_within_limit = [start_limit](const Entry& entry) {
    return entry.start < start_limit;
  };
  std::ptrdiff_t length = 2;
  while (length < run.end() - begin && is_within_limit(begin[length])) length *= 4;
  return {begin, std::partition_point(begin, begin + std::min(length, run.end() - begin),
                                      is_within_limit)};
}

void StoredResults::find_rows(std::span<const HashedEquality> equalities, const BoundFilter& filter,
                              bool needs_row_order, Matches& matches, InterruptChecker& interrupt) {
  Index& index = get_index(equalities, interrupt);
  // One hash for each combination of values.
  lookup_hashes_.assign(1, 0);
  for (const HashedEquality& equality : equalities) {
    const std::size_t prefix_count = lookup_hashes_.size();
    lookup_hashes_.resize(prefix_count * equality.hashes.size());
    for (std::size_t i = lookup_hashes_.size(); i-- > 0;) {
      lookup_hashes_[i] =
          combine_hashes(lookup_hashes_[i % prefix_count], equality.hashes[i / prefix_count]);
    }
  }
  if (lookup_hashes_.size() == 1 && (index.is_in_row_order || !needs_row_order)) {
    matches.entries = find_range(index, lookup_hashes_[0], filter);
    return;
  }
  std::ranges::sort(lookup_hashes_);
  lookup_hashes_.erase(std::ranges::unique(lookup_hashes_).begin(), lookup_hashes_.end());
  matches.storage.clear();
  for (const std::uint64_t hash : lookup_hashes_) {
    const std::span<const Entry> range = find_range(index, hash, filter);
    matches.storage.insert(matches.storage.end(), range.begin(), range.end());
    interrupt.record_work(8 * range.size());
  }
  std::ranges::sort(matches.storage, precedes_in_row_order);
  matches.entries = matches.storage;
}

}  // namespace hopper
