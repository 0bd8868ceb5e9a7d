#include "scan/key_filter.h"

#include <utility>

namespace hopper {

bool hash_lookup_values(const EqualityHasher& hasher, std::span<const OwnedValue> values,
                        std::vector<std::uint64_t>& hashes) {
  hashes.clear();
  for (const OwnedValue& value : values) {
    const std::optional<std::uint64_t> hash = hasher.hash_lookup_value(value.view());
    if (!hash) return false;
    hashes.push_back(*hash);
  }
  return true;
}

KeyFilter::KeyFilter(std::span<const SourceColumn> keys, std::span<const KeyCondition> conditions) {
  for (const auto& [key_column, values] : conditions) {
    Test test{key_column, EqualityHasher(keys[key_column], keys[key_column].collation), {}};
    if (!hash_lookup_values(test.hasher, values, test.hashes)) continue;
    std::ranges::sort(test.hashes);
    tests_.push_back(std::move(test));
  }
}

}  // namespace hopper
