#include "partition/equality_index.h"

#include <algorithm>

#include "arguments/number.h"

namespace hopper {
namespace {

template <class T>
void sort_and_deduplicate(Buffer<T>& values, InterruptChecker& interrupt) {
  std::ranges::sort(values, [&interrupt](T a, T b) {
    interrupt.record_work(1);
    return a < b;
  });
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

std::optional<EqualityIndex::Key> EqualityIndex::choose_key(const BoundTerm& bound) {
  const EqualityHasher& hasher = bound.term->hasher;
  const auto is_hashable = [&hasher](const OwnedValue& value) {
    return hasher.can_hash_lookup_value(value.view());
  };
  if (std::ranges::all_of(bound.values, is_hashable)) return Key{bound.term, false};
  // Only text can equal text that no affinity converts to a number.
  const auto is_plain_text = [](const OwnedValue& value) {
    return value.view().is_text() &&
           !parse_number(value.view().bytes()).value_or(Value()).is_number();
  };
  if (std::ranges::all_of(bound.values, is_plain_text)) return Key{bound.term, true};
  return std::nullopt;
}

template <class GetValue>
std::uint64_t EqualityIndex::hash_values(GetValue get_value) {
  std::uint64_t combined = 0;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    Value value = get_value(i);
    if (keys_[i].is_collated) {
      value = value.is_text()
                  ? Value::integer(text_classes_[i]->grouping.find_group(PackedKey(value)))
                  : Value();
    }
    combined = combined * 31 + keys_[i].term->hasher.hash_stored_value(value);
  }
  interrupt_.record_work(8);
  return combined;
}

EqualityIndex::EqualityIndex(std::span<const Key> keys, const Snapshot& snapshot,
                             InterruptChecker& interrupt)
    : keys_(keys.begin(), keys.end()), interrupt_(interrupt) {
  Buffer<std::uint64_t> hashes(snapshot.get_group_count());
  for (std::uint32_t rank = 0; rank < hashes.size(); ++rank) {
    hashes[rank] = hash_values(
        [&](std::size_t i) { return snapshot.get_key(rank, keys[i].term->key_index.value_or(0)); });
  }
  index_.emplace(hashes, interrupt);
}

EqualityIndex::EqualityIndex(std::span<const Key> keys, sqlite3* db, GroupedRows& rows,
                             PartitionRowReader& reader, InterruptChecker& interrupt)
    : keys_(keys.begin(), keys.end()), interrupt_(interrupt) {
  for (const auto& [term, is_collated] : keys) {
    text_classes_.push_back(
        is_collated ? std::make_unique<TextClasses>(db, term->equality.collation, interrupt)
                    : nullptr);
  }
  Buffer<std::uint64_t> hashes;
  hashes.reserve(rows.snapshot.get_row_count());
  locations_.reserve(rows.snapshot.get_row_count());
  for (std::uint32_t rank = 0; rank < rows.snapshot.get_group_count(); ++rank) {
    rows.snapshot.prefetch_groups(rank);
    for (reader.start_group(rows, rank); reader.next();) {
      locations_.push_back(reader.get_location());
      hashes.push_back(hash_values([&](std::size_t i) {
        const std::optional<std::size_t> column = keys[i].term->column;
        return column ? reader.get_column(*column) : Value::integer(reader.get_rowid());
      }));
    }
  }
  index_.emplace(hashes, interrupt);
}

void EqualityIndex::find_items(std::span<const BoundTerm* const> terms,
                               Buffer<std::uint32_t>& items) {
  items.clear();
  const auto has_one_value = [](const BoundTerm* term) { return term->values.size() == 1; };
  if (std::ranges::all_of(terms, has_one_value)) {
    index_->find_items(hash_values([&](std::size_t i) { return terms[i]->values[0].view(); }),
                       items);
    return;
  }
  // Several values of a list may have one hash.
  Buffer<std::uint64_t> hashes;
  visit_combinations(terms, [&](std::span<const Value> values) {
    hashes.push_back(hash_values([values](std::size_t i) { return values[i]; }));
    return true;
  });
  sort_and_deduplicate(hashes, interrupt_);
  for (const std::uint64_t hash : hashes) index_->find_items(hash, items);
  sort_and_deduplicate(items, interrupt_);
}

}  // namespace hopper
