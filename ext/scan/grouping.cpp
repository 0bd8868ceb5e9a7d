#include "scan/grouping.h"

#include <algorithm>

#include "sqlite/names.h"
#include "support/bytes.h"
#include "support/text.h"

namespace hopper {

KeyOrder::KeyOrder(sqlite3* db, std::span<const std::string> collations)
    : collators_(collations.size()) {
  const bool has_utf8_text = collations.empty() || is_utf8(db);
  for (std::size_t i = 0; i < collations.size(); ++i) {
    if (has_utf8_text && equals_ignoring_case(collations[i], "BINARY")) continue;
    collators_[i].emplace(db, std::format("SELECT (?1 > ?2 COLLATE {0}) - (?1 < ?2 COLLATE {0})",
                                          quote_name(collations[i])));
    is_binary_ = false;
  }
}

std::weak_ordering KeyOrder::compare(std::size_t key_index, Value a, Value b) {
  std::optional<Statement>& collator = collators_[key_index];
  if (!collator || !a.is_text() || !b.is_text() || a == b) return compare_keys(a, b);
  std::int64_t sign = 0;
  collator->query({a, b}, [&sign](const Statement& row) { sign = row[0].as_integer(); });
  return sign <=> 0;
}

Value Grouping::decode_key(Value encoded_key, std::size_t key_count, std::size_t key_index) {
  if (key_count == 1) return encoded_key;
  ByteReader values(encoded_key.bytes(), "");
  for (; key_index > 0; --key_index) values.value();
  return values.value();
}

std::vector<std::uint32_t> Grouping::get_sorted_groups() {
  if (!order_.is_binary()) return {collated_groups_.begin(), collated_groups_.end()};
  std::vector<std::uint32_t> groups(keys_.size());
  if (order_.get_key_count() == 1) {
    const RadixArgsort order = keys_.sort_ids(interrupt_);
    interrupt_.for_each(0, groups.size(), [&](std::size_t rank) { groups[rank] = order[rank]; });
    return groups;
  }
  interrupt_.for_each(0, groups.size(),
                      [&](std::size_t i) { groups[i] = static_cast<std::uint32_t>(i); });
  if (has_aliases_) {
    std::erase_if(groups, [this](std::uint32_t key_id) { return resolve_alias(key_id) != key_id; });
  }
  std::ranges::sort(groups, GroupLess{this});
  return groups;
}

bool Grouping::GroupLess::operator()(std::uint32_t a, std::uint32_t b) const {
  KeyOrder& order = grouping->order_;
  const KeyTable& keys = grouping->keys_;
  grouping->interrupt_.record_work(4);
  if (order.get_key_count() == 1) return std::is_lt(order.compare(0, keys[a], keys[b]));
  ByteReader a_values(keys[a].bytes(), "");
  ByteReader b_values(keys[b].bytes(), "");
  for (std::size_t i = 0; i < order.get_key_count(); ++i) {
    const std::weak_ordering result = order.compare(i, a_values.value(), b_values.value());
    if (std::is_neq(result)) return std::is_lt(result);
  }
  return false;
}

Value Grouping::encode_composite_key(std::span<const Value> key) {
  std::size_t max_size = 0;
  for (const Value value : key) {
    max_size += 1 + kMaxVarintSize + (value.has_bytes() ? value.bytes().size() : 0);
    if (value.is_real() && to_exact_integer(value.as_real())) has_aliases_ = true;
  }
  if (encoded_key_.size() < max_size) encoded_key_.resize(max_size);
  char* end = encoded_key_.data();
  for (const Value value : key) end = put_value(end, value);
  return Value::blob({encoded_key_.data(), end});
}

std::uint32_t Grouping::resolve_alias(std::uint32_t key_id) {
  while (groups_by_key_id_.size() <= key_id) {
    const auto next_id = static_cast<std::uint32_t>(groups_by_key_id_.size());
    groups_by_key_id_.push_back(order_.is_binary() ? find_binary_group(next_id)
                                                   : *collated_groups_.insert(next_id).first);
  }
  return groups_by_key_id_[key_id];
}

std::uint32_t Grouping::find_binary_group(std::uint32_t key_id) {
  std::string canonical_key;
  for (ByteReader values(keys_[key_id].bytes(), ""); !values.done();) {
    append_value(canonical_key, canonicalize_key(values.value()));
  }
  const std::uint32_t canonical_id = canonical_keys_.intern(PackedKey(Value::blob(canonical_key)));
  if (canonical_id == groups_by_canonical_id_.size()) groups_by_canonical_id_.push_back(key_id);
  return groups_by_canonical_id_[canonical_id];
}

}  // namespace hopper
