#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "scan/equality.h"
#include "scan/event_request.h"

namespace hopper {

/// Replaces `hashes` with those of `values`. False if some value cannot narrow a search.
bool hash_lookup_values(const EqualityHasher& hasher, std::span<const OwnedValue> values,
                        std::vector<std::uint64_t>& hashes);

/// Accepts every key that may satisfy some conditions, and few others.
class KeyFilter {
 public:
  KeyFilter(std::span<const SourceColumn> keys, std::span<const KeyCondition> conditions);

  [[nodiscard]] bool accepts_all() const { return tests_.empty(); }

  /// `get_value(key_column)` gives the values of the key.
  template <class GetValue>
  [[nodiscard]] bool matches(GetValue get_value) const {
    return std::ranges::all_of(tests_, [&get_value](const Test& test) {
      return std::ranges::binary_search(test.hashes,
                                        test.hasher.hash_stored_value(get_value(test.key_column)));
    });
  }

 private:
  struct Test {
    std::size_t key_column;
    EqualityHasher hasher;
    std::vector<std::uint64_t> hashes;
  };

  std::vector<Test> tests_;
};

}  // namespace hopper
