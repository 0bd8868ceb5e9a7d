#include "partition/scan.h"

#include <algorithm>

#include "support/error.h"

namespace hopper {
namespace {

// Bounds the product of several IN lists. One list may have any length.
constexpr std::uint64_t kMaxCombinationCount = 4096;
constexpr std::size_t kMinIndexedRowCount = 16;
constexpr std::size_t kMinCachedGroupSizeInJoins = 4;

}  // namespace

template <class Accepts>
void Scan::choose_terms(std::span<const BoundTerm> terms, Accepts accepts) {
  chosen_terms_.clear();
  std::uint64_t combination_count = 1;
  for (const BoundTerm& bound : terms) {
    const std::uint64_t product = combination_count * bound.values.size();
    const bool is_too_large =
        combination_count > 1 && bound.values.size() > 1 && product > kMaxCombinationCount;
    if (is_too_large || !accepts(bound)) continue;
    chosen_terms_.push_back(&bound);
    combination_count = product;
  }
}

std::shared_ptr<Partitions> Scan::look_up_groups(std::span<const BoundTerm> terms) {
  // Without the source's rowids, a rowid is a row's number in the whole source.
  if (!source_reader_.get_projection().get_rowid_position() &&
      std::ranges::any_of(terms, [](const BoundTerm& bound) { return !bound.term->column; })) {
    return nullptr;
  }
  choose_terms(terms, [this](const BoundTerm& bound) {
    const EqualityTerm& term = *bound.term;
    if (!term.key_index) return false;
    // Under an application's collation, the text that equals a number may be part of a group.
    const auto is_number = [](const OwnedValue& value) { return value.view().is_number(); };
    return term.selects_groups() ||
           layout_.source_columns[layout_.groups[*term.key_index]].is_numeric() ||
           std::ranges::none_of(bound.values, is_number);
  });
  return source_reader_.look_up_groups(chosen_terms_);
}

void Scan::choose_index_keys(std::span<const BoundTerm> terms, bool is_for_groups) {
  index_keys_.clear();
  choose_terms(terms, [&](const BoundTerm& bound) {
    if (is_for_groups && !bound.term->selects_groups()) return false;
    const std::optional<EqualityIndex::Key> key = EqualityIndex::choose_key(bound);
    if (key) index_keys_.push_back(*key);
    return key.has_value();
  });
}

/// Built on the second request: for one request, SQLite filters the rows as quickly.
EqualityIndex* Scan::find_row_index(Partitions& partitions) {
  const auto selects_groups = [](const BoundTerm* bound) { return bound->term->selects_groups(); };
  if (partitions.snapshot.get_row_count() < kMinIndexedRowCount ||
      std::ranges::all_of(chosen_terms_, selects_groups)) {
    return nullptr;
  }
  auto& [request_count, index] = partitions.indexes[index_keys_];
  if (++request_count != 2) return index.get();
  partitions.results.min_row_count = kMinCachedGroupSizeInJoins;
  try {
    index = std::make_unique<EqualityIndex>(index_keys_, db_, partitions, *create_row_reader(),
                                            interrupt_);
  } catch (const Error&) {
    // A field is not a number. That fails the query only if the query reads that row.
    return nullptr;
  }
  return index.get();
}

void Scan::select_rows(std::span<const BoundTerm> terms, Selection& selection) {
  selection.partitions = look_up_groups(terms);
  const bool is_lookup = selection.partitions != nullptr;
  if (!is_lookup) selection.partitions = source_reader_.read_whole_source();
  Partitions& partitions = *selection.partitions;

  choose_index_keys(terms, false);
  if (EqualityIndex* index = find_row_index(partitions)) {
    index->find_items(chosen_terms_, selection.items);
    selection.kind = Selection::Kind::kRows;
    selection.row_index = index;
    return;
  }
  selection.kind = Selection::Kind::kAllGroups;
  if (is_lookup) return;
  choose_index_keys(terms, true);
  if (index_keys_.empty()) return;
  std::unique_ptr<EqualityIndex>& index = partitions.indexes[index_keys_].index;
  if (!index) index = std::make_unique<EqualityIndex>(index_keys_, partitions.snapshot, interrupt_);
  index->find_items(chosen_terms_, selection.items);
  selection.kind = Selection::Kind::kGroups;
}

}  // namespace hopper
