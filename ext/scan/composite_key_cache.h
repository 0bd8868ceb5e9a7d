#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "events/packed_key.h"
#include "scan/grouping.h"
#include "support/buffer.h"

namespace hopper {

/// A direct-mapped cache of the groups of keys with several columns. A hit saves encoding the
/// values as one, and hashing and comparing those bytes.
class CompositeKeyCache {
 public:
  static constexpr std::uint32_t kNoGroup = UINT32_MAX;

  explicit CompositeKeyCache(std::size_t key_count) : key_(key_count) {}

  /// `get_value(key_index)` gives the values of the key.
  template <class GetValue>
  [[gnu::always_inline]] std::uint32_t find_group(GetValue get_value) {
    if (groups_.empty()) {
      groups_.assign(kSlotCount, kNoGroup);
      keys_.resize(kSlotCount * key_.size());
    }
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < key_.size(); ++i) {
      hash = std::rotl(hash, 21) + std::construct_at(&key_[i], get_value(i))->hash();
    }
    slot_ = static_cast<std::size_t>(hash % kSlotCount);
    const PackedKey* cached = &keys_[slot_ * key_.size()];
    for (std::size_t i = 0; i < key_.size(); ++i) {
      if (key_[i] != cached[i]) return kNoGroup;
    }
    return groups_[slot_];
  }

  /// Stores the group of the key that `find_group` last missed.
  void store_group(std::uint32_t group, const Grouping& grouping) {
    groups_[slot_] = group;
    // A long value is part of a long encoded key, whose bytes never move.
    for (std::size_t i = 0; i < key_.size(); ++i) {
      keys_[slot_ * key_.size() + i] = PackedKey(grouping.get_key(group, i));
    }
  }

 private:
  static constexpr std::size_t kSlotCount = 2048;

  std::vector<PackedKey> key_;
  std::size_t slot_ = 0;
  Buffer<PackedKey> keys_;
  Buffer<std::uint32_t> groups_;
};

}  // namespace hopper
