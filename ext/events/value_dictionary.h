#pragma once

#include <algorithm>
#include <cstdint>

#include "events/key_table.h"
#include "events/packed_value.h"
#include "support/interrupt_checker.h"
#include "support/value.h"

namespace hopper {

/// Holds the values that do not fit a `PackedValue`, under dense codes. Any number of threads may
/// unpack while none packs.
class ValueDictionary {
 public:
  [[gnu::always_inline]] PackedValue pack(Value value, InterruptChecker& interrupt) {
    using enum PackedValue::Tag;
    if (value.is_real()) return PackedValue(value.as_real());
    if (value.is_integer() && PackedValue::fits_payload(value.as_integer())) {
      return PackedValue::from_integer(value.as_integer());
    }
    if (value.is_null()) return {};
    if (value.is_text() && value.bytes().empty()) return {kEmptyText, 0};
    if (entries_.size() >= reserved_count_) {
      entries_.reserve_more(entries_.size() / 4 + 8, interrupt);
      reserved_count_ = entries_.size() + entries_.size() / 4 + 8;
    }
    return {kDictionaryCode, entries_.intern(PackedKey(value))};
  }

  /// For a value that is only unpacked, never compared. Once the dictionary is large, this stores
  /// it without indexing it, which would miss the cache for each row of a column such as a text
  /// time.
  PackedValue pack_copy(Value value, InterruptChecker& interrupt) {
    using enum PackedValue::Tag;
    if (!value.has_bytes() || value.bytes().empty() || entries_.size() < kMaxIndexedCopyCount)
      return pack(value, interrupt);
    if (const auto code = entries_.find_id(PackedKey(value))) return {kDictionaryCode, *code};
    char* bytes = unindexed_bytes_.allocate(value.bytes().size());
    std::ranges::copy(value.bytes(), bytes);
    reserve_more(unindexed_values_, 1, interrupt);
    unindexed_values_.push_back(Value::with_bytes(value.type(), {bytes, value.bytes().size()}));
    return {kUnindexedCode, unindexed_values_.size() - 1};
  }

  /// The bytes of the result are valid until the next `pack`.
  [[nodiscard, gnu::always_inline]] Value unpack(PackedValue value) const {
    using enum PackedValue::Tag;
    if (value.is_real()) return Value::real(value.to_cell());
    if (value.has_tag(kInteger)) return Value::integer(value.as_integer());
    if (value.has_tag(kDictionaryCode)) {
      return entries_[static_cast<std::size_t>(value.get_payload())];
    }
    if (value.has_tag(kUnindexedCode)) {
      return unindexed_values_[static_cast<std::size_t>(value.get_payload())];
    }
    return value.has_tag(kEmptyText) ? Value::text("") : Value();
  }

  /// The codes are below this.
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  static constexpr std::size_t kMaxIndexedCopyCount = 16'384;

  KeyTable entries_;
  std::size_t reserved_count_ = 0;
  Buffer<Value> unindexed_values_;
  Arena unindexed_bytes_;
};

}  // namespace hopper
