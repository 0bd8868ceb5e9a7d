#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// An immutable multimap from hashes to the numbers 0, 1, 2, …, built by one counting sort.
class HashIndex {
 public:
  /// Item i has the hash `hashes[i]`. There are fewer than 2^32 items.
  HashIndex(std::span<const std::uint64_t> hashes, InterruptChecker& interrupt)
      : bucket_mask_(std::bit_ceil(hashes.size() / 2 + 1) - 1),
        bucket_starts_(bucket_mask_ + 2, 0),
        entries_(hashes.size()) {
    interrupt.for_each_scattered(0, hashes.size(),
                                 [&](std::size_t i) { ++bucket_starts_[get_bucket(hashes[i])]; });
    interrupt.for_each(1, bucket_starts_.size(),
                       [this](std::size_t i) { bucket_starts_[i] += bucket_starts_[i - 1]; });
    // Each bucket fills from its end, so the items go in descending order.
    interrupt.for_each_scattered(0, hashes.size(), [&](std::size_t i) {
      const auto item = static_cast<std::uint32_t>(hashes.size() - 1 - i);
      entries_[--bucket_starts_[get_bucket(hashes[item])]] = {get_tag(hashes[item]), item};
    });
  }

  /// Appends the items with this hash to `items`, ascending. Rarely, others are among them.
  void find_items(std::uint64_t hash, Buffer<std::uint32_t>& items) const {
    const std::size_t bucket = get_bucket(hash);
    for (std::uint32_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
      if (entries_[i].tag == get_tag(hash)) items.push_back(entries_[i].item);
    }
  }

 private:
  struct Entry {
    std::uint32_t tag;
    std::uint32_t item;
  };

  [[nodiscard]] std::size_t get_bucket(std::uint64_t hash) const {
    return static_cast<std::size_t>(hash) & bucket_mask_;
  }
  static std::uint32_t get_tag(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash >> 32);
  }

  std::size_t bucket_mask_;
  Buffer<std::uint32_t> bucket_starts_;
  Buffer<Entry> entries_;
};

}  // namespace hopper
