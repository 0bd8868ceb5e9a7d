#include "stream/key_schedule.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "events/key.h"

namespace hopper {
namespace {

[[gnu::always_inline]] inline PackedKey pack_identity(std::string_view identity) {
  return PackedKey(Value::blob(identity));
}

/// The first value if it is text whose length takes one byte, as most keys are; otherwise empty.
std::string_view get_leading_text(std::string_view encoded_values) {
  if (encoded_values.size() < 2 || encoded_values[0] != static_cast<char>(Value::Type::kText))
    return {};
  const auto length = static_cast<std::uint8_t>(encoded_values[1]);
  return length < 0x80 ? encoded_values.substr(2, length) : std::string_view();
}

bool is_encoded_key_less(std::string_view a, std::string_view b) {
  const std::string_view text_a = get_leading_text(a);
  const std::string_view text_b = get_leading_text(b);
  if (const int order = text_a.compare(text_b); order != 0 && !text_a.empty() && !text_b.empty()) {
    return order < 0;
  }
  ByteReader left(a, kCorruptStreamMessage);
  ByteReader right(b, kCorruptStreamMessage);
  while (!left.done()) {
    const std::weak_ordering order = compare_keys(left.value(), right.value());
    if (std::is_neq(order)) return std::is_lt(order);
  }
  return false;
}

}  // namespace

std::string_view KeySchedule::get_identity(std::string_view encoded_values) {
  if (!encoded_values.contains(static_cast<char>(Value::Type::kReal))) return encoded_values;
  decode_values(encoded_values, values_);
  if (std::ranges::none_of(values_, &Value::is_real)) return encoded_values;
  std::ranges::transform(values_, values_.begin(), canonicalize_key);
  return encoder_.encode(values_);
}

KeyState* KeySchedule::find_key(std::string_view encoded_values) {
  auto found = index_.find(pack_identity(encoded_values));
  if (found != index_.end()) return found->second;
  // Only a key with a whole REAL differs from its identity.
  const std::string_view identity = get_identity(encoded_values);
  if (identity.data() != encoded_values.data()) found = index_.find(pack_identity(identity));
  return found != index_.end() ? found->second : nullptr;
}

KeyState& KeySchedule::add_key(std::string_view encoded_values, KeySeries series) {
  if (unused_keys_.empty()) unused_keys_.push_back(&keys_.emplace_back(std::move(series)));
  KeyState& key = *unused_keys_.back();
  key.identity = get_identity(encoded_values);
  key.original = key.identity == encoded_values ? std::string_view() : encoded_values;
  index_.emplace(pack_identity(key.identity), &key);
  unused_keys_.pop_back();
  return key;
}

void KeySchedule::remove_key(KeyState& key) {
  unused_keys_.push_back(&key);
  index_.erase(pack_identity(key.identity));
  if (auto* events = std::get_if<EventSeries>(&key.series)) events->free_large_columns();
  key.watermark = key.newest_expired_time = -kFarFuture;
  key.queued_at = kFarFuture;
  key.queue_ticket = 0;
}

void KeySchedule::free_keys() {
  index_.clear();
  heap_.clear();
  unused_keys_.clear();
  for (; !keys_.empty(); interrupt_.record_work(32)) keys_.pop_back();
}

void KeySchedule::push_entry(KeyState& key, Ticks watermark) {
  heap_.resize(heap_.size() + 1);
  heap_.back() = {watermark, ++last_ticket_, &key};
  std::ranges::push_heap(heap_, std::greater());
  key.queued_at = watermark;
  key.queue_ticket = last_ticket_;
}

void KeySchedule::dequeue_first(std::vector<KeyState*>& keys) {
  keys.clear();
  const Ticks watermark = get_first_queued_at();
  for (; !heap_.empty() && heap_.front().watermark == watermark; heap_.pop_back()) {
    interrupt_.record_work(16);
    if (const Entry& entry = heap_.front(); entry.is_current()) {
      entry.key->queued_at = kFarFuture;
      keys.push_back(entry.key);
    }
    std::ranges::pop_heap(heap_, std::greater());
  }
}

void KeySchedule::sort_keys(std::vector<KeyState*>& keys) {
  const auto is_less = [this](const KeyState* a, const KeyState* b) {
    interrupt_.record_work(4);
    return is_encoded_key_less(a->identity, b->identity);
  };
  // The keys of the previous window were requeued in order.
  const auto unsorted = std::ranges::is_sorted_until(keys, is_less);
  if (unsorted == keys.end()) return;
  std::sort(unsorted, keys.end(), is_less);
  std::ranges::inplace_merge(keys, unsorted, is_less);
}

}  // namespace hopper
