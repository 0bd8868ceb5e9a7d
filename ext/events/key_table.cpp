#include "events/key_table.h"

#include <algorithm>
#include <vector>

namespace hopper {
namespace {

constexpr std::size_t kBytesPerDigit = 7;

/// A key as a sequence of digits that orders as keys do. Digit 0 is its class. Distinct keys differ
/// in some digit.
std::int64_t get_sort_digit(Value key, std::size_t digit_index) {
  if (digit_index == 0)
    return static_cast<std::int64_t>(key.is_real() ? Value::Type::kInteger : key.type());
  if (key.is_number()) {
    if (digit_index == 1)
      return static_cast<std::int64_t>(to_ordered_bits(key.nearest_real() + 0.0) ^
                                       to_ordered_bits(std::int64_t{0}));
    // INTEGERs that round to one REAL are told apart by themselves; the REAL 2^63 follows them all.
    key = canonicalize_key(key);
    if (digit_index == 2) return key.is_integer() ? key.as_integer() : INT64_MAX;
    return key.is_integer() ? 0 : 1;
  }
  // Seven bytes, padded with zeros, and then how many of them there were.
  const std::string_view all = key.bytes();
  const std::string_view part =
      all.substr(std::min(all.size(), (digit_index - 1) * kBytesPerDigit), kBytesPerDigit);
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < part.size(); ++i) {
    bytes |= std::uint64_t{load<std::uint8_t>(&part[i])} << 8 * (kBytesPerDigit - 1 - i);
  }
  return static_cast<std::int64_t>(bytes << 3 | part.size());
}

}  // namespace

std::uint32_t KeyTable::add(const PackedKey& key) {
  const auto id = static_cast<std::uint32_t>(size());
  keys_.push_back(key);
  if (key.is_long()) keys_.back().move_bytes_to(long_keys_.allocate(key.length()));
  index_.insert(id);
  return id;
}

void KeyTable::reserve_more(std::size_t count, InterruptChecker& interrupt) {
  hopper::reserve_more(keys_, count, interrupt);
  if (size() + count <= index_.max_load()) return;
  Index larger(0, index_.hash_function(), index_.key_eq());
  larger.reserve(size() + count);  // It rounds up to a power of two.
  interrupt.for_each_scattered(
      0, size(), [&](std::size_t id) { larger.insert(static_cast<std::uint32_t>(id)); });
  index_ = std::move(larger);
}

RadixArgsort KeyTable::sort_ids(InterruptChecker& interrupt) const {
  struct Run {
    std::size_t begin, end, digit_index;
  };
  RadixArgsort order;
  order.reset(size(), interrupt);
  if (size() < 2) return order;
  Buffer<std::int64_t> digits(size());
  for (std::vector<Run> unsorted{{0, size(), 0}}; !unsorted.empty();) {
    const Run run = unsorted.back();
    unsorted.pop_back();
    interrupt.for_each(run.begin, run.end, [&](std::size_t rank) {
      digits[order[rank]] = get_sort_digit((*this)[order[rank]], run.digit_index);
    });
    order.sort_range(std::span<const std::int64_t>(digits), run.begin, run.end, interrupt);
    std::size_t tie_begin = run.begin;
    interrupt.for_each(run.begin + 1, run.end + 1, [&](std::size_t rank) {
      if (rank < run.end && digits[order[rank]] == digits[order[tie_begin]]) return;
      if (rank - tie_begin > 1) unsorted.push_back({tie_begin, rank, run.digit_index + 1});
      tie_begin = rank;
    });
  }
  return order;
}

}  // namespace hopper
