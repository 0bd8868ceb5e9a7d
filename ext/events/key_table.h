#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>

#include "events/packed_key.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"
#include "support/radix_argsort.h"
#include "support/value.h"

namespace hopper {

/// Gives the distinct keys of a scan dense ids, in the order of their first appearance.
class KeyTable {
 public:
  KeyTable() = default;
  KeyTable(const KeyTable&) = delete;
  KeyTable& operator=(const KeyTable&) = delete;
  ~KeyTable() = default;

  /// The key's id, which is `size()` if it is new.
  [[gnu::always_inline]] std::uint32_t intern(const PackedKey& key) {
    const auto found = index_.find(key);
    return found != index_.end() ? *found : add(key);
  }

  [[nodiscard]] std::optional<std::uint32_t> find_id(const PackedKey& key) const {
    const auto found = index_.find(key);
    return found != index_.end() ? std::optional(*found) : std::nullopt;
  }

  /// Starts fetching the key that `intern` is likely to compare this one with.
  void prefetch(const PackedKey& key) const {
    const auto found = index_.find(HashOnly{static_cast<std::size_t>(key.hash())});
    if (found != index_.end()) prefetch_whole(keys_[*found]);
  }

  /// Grows ahead of `count` more keys. With millions, that is long enough to need interrupt checks.
  void reserve_more(std::size_t count, InterruptChecker& interrupt);

  [[nodiscard]] std::size_t size() const { return keys_.size(); }

  /// The key as it was first seen, valid until the table grows.
  [[nodiscard]] Value operator[](std::size_t id) const { return keys_[id].value(); }

  /// The keys' ids in the order of `compare_keys`.
  [[nodiscard]] RadixArgsort sort_ids(InterruptChecker& interrupt) const;

 private:
  /// Equals whichever key the index tries first for this hash.
  struct HashOnly {
    std::size_t hash;
  };

  /// Hashes and compares a id as its key. An index of ids alone stays in the cache longest.
  struct ByKey {
    using is_transparent = void;
    using is_avalanching = void;

    std::size_t operator()(const PackedKey& key) const { return key.hash(); }
    std::size_t operator()(std::uint32_t id) const { return (*keys)[id].hash(); }
    std::size_t operator()(HashOnly probe) const { return probe.hash; }

    bool operator()(HashOnly /*probe*/, std::uint32_t /*id*/) const { return true; }
    [[gnu::always_inline]] bool operator()(const PackedKey& key, std::uint32_t id) const {
      return key == (*keys)[id];
    }
    bool operator()(std::uint32_t a, std::uint32_t b) const { return a == b; }

    const Buffer<PackedKey>* keys;
  };
  using Index =
      boost::unordered_flat_set<std::uint32_t, ByKey, ByKey, BulkAllocator<std::uint32_t>>;

  std::uint32_t add(const PackedKey& key);

  Buffer<PackedKey> keys_;
  Arena long_keys_;
  Index index_{0, ByKey{&keys_}, ByKey{&keys_}};
};

}  // namespace hopper
