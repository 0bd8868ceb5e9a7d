#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "numeric/undefined.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Counts the occurrences of keys, and finds the most frequent; of several, the lowest.
///
/// Each distinct key has a slot, and a tournament tree over the slots holds the winner. A change is
/// one hash lookup. The tree is updated only when it is read, in O(log n) for each changed slot and
/// at most O(n) in all.
///
/// `Traits` has the types `Key`, `Hash` and `Equal`, and the method `is_less(Key, Key)`.
template <class Traits>
class FrequencyTable {
 public:
  using Key = Traits::Key;

  struct Entry {
    Key key{};
    std::uint64_t count = 0;
    /// 2 equals 2.0. The mode is an INTEGER if any of its occurrences is.
    std::uint64_t integer_count = 0;
    bool is_changed = false;
  };

  Traits traits;

  /// `key` is a `Key`, or converts to one and is accepted by `Hash` and `Equal`.
  template <class KeyView>
  [[gnu::always_inline]] void add(const KeyView& key, bool is_integer) {
    const auto found = slots_.find(key);
    Entry& entry = change_entry(found != slots_.end() ? found->second : insert_key(Key(key)));
    ++entry.count;
    entry.integer_count += is_integer ? 1 : 0;
  }

  template <class KeyView>
  [[gnu::always_inline]] void remove(const KeyView& key, bool is_integer) {
    const auto found = slots_.find(key);
    if (found == slots_.end()) fail_unbalanced_frame();
    Entry& entry = change_entry(found->second);
    entry.integer_count -= is_integer ? 1 : 0;
    if (--entry.count != 0) return;
    free_slots_.push_back(found->second);
    slots_.erase(found);
  }

  void clear() {
    // Clearing costs O(capacity), which one large frame must not impose on all later ones.
    if (slots_.bucket_count() > 16 * slots_.size() + 256) slots_ = SlotMap();
    slots_.clear();
    entries_.clear();
    free_slots_.clear();
    changed_slots_.clear();
    winners_.clear();
  }

  /// Null if the table is empty.
  const Entry* find_most_frequent(InterruptChecker& interrupt) {
    if (slots_.empty()) return nullptr;
    if (winners_.size() < 2 * entries_.size() || 4 * changed_slots_.size() > entries_.size()) {
      rebuild_tree(interrupt);
    } else {
      for (const Slot slot : changed_slots_) update_ancestors(slot);
    }
    for (const Slot slot : changed_slots_) entries_[slot].is_changed = false;
    changed_slots_.clear();
    return &entries_[winners_[1]];
  }

 private:
  using Slot = std::uint32_t;
  using SlotMap =
      boost::unordered_flat_map<Key, Slot, typename Traits::Hash, typename Traits::Equal,
                                BulkAllocator<std::pair<const Key, Slot>>>;

  [[gnu::always_inline]] Entry& change_entry(Slot slot) {
    Entry& entry = entries_[slot];
    if (!entry.is_changed) {
      changed_slots_.push_back(slot);
      entry.is_changed = true;
    }
    return entry;
  }

  Slot insert_key(Key key) {
    if (free_slots_.empty()) add_slots();
    const Slot slot = free_slots_.back();
    slots_.emplace(key, slot);
    free_slots_.pop_back();
    entries_[slot].key = std::move(key);
    return slot;
  }

  /// Grows geometrically, because the tree is rebuilt after each growth.
  void add_slots() {
    const std::size_t old_size = entries_.size();
    entries_.resize(old_size + old_size / 2 + 4);
    for (std::size_t slot = entries_.size(); slot > old_size; --slot) {
      free_slots_.push_back(static_cast<Slot>(slot - 1));
    }
  }

  [[nodiscard, gnu::always_inline]] Slot select_winner(std::size_t node) const {
    const Slot left = winners_[2 * node];
    const Slot right = winners_[2 * node + 1];
    const Entry& a = entries_[left];
    const Entry& b = entries_[right];
    if (a.count != b.count) return a.count > b.count ? left : right;
    return a.count == 0 || traits.is_less(a.key, b.key) ? left : right;
  }

  void rebuild_tree(InterruptChecker& interrupt) {
    const std::size_t leaf_count = entries_.size();
    if (winners_.size() != 2 * leaf_count) {
      winners_.resize(2 * leaf_count);
      for (Slot slot = 0; slot < leaf_count; ++slot) winners_[leaf_count + slot] = slot;
    }
    interrupt.for_each(1, leaf_count, [&](std::size_t i) {
      winners_[leaf_count - i] = select_winner(leaf_count - i);
    });
  }

  void update_ancestors(Slot slot) {
    for (std::size_t node = (entries_.size() + slot) / 2; node > 0; node /= 2) {
      const Slot winner = select_winner(node);
      if (winner == winners_[node] && winner != slot) return;
      winners_[node] = winner;
    }
  }

  SlotMap slots_;
  Buffer<Entry> entries_;
  Buffer<Slot> free_slots_;
  Buffer<Slot> changed_slots_;
  // Node i has the children 2i and 2i + 1; the leaves start at `entries_.size()`.
  Buffer<Slot> winners_;
};

}  // namespace hopper
