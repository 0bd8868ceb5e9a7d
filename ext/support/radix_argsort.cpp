#include "support/radix_argsort.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hopper {
namespace {

constexpr std::size_t kInsertionSortLimit = 24;
constexpr int kMaxDigitBits = 11;
constexpr int kIndexBits = 32;

std::uint32_t get_index(std::uint64_t item) { return static_cast<std::uint32_t>(item); }

bool have_same_digits(std::uint64_t a, std::uint64_t b) { return (a ^ b) >> kIndexBits == 0; }

template <class Key>
void sort_by_insertion(const Key* keys, std::uint64_t* items, std::size_t count) {
  for (std::size_t i = 1; i < count; ++i) {
    const std::uint64_t item = items[i];
    const Key key = keys[get_index(item)];
    std::size_t target = i;
    for (; target > 0 && key < keys[get_index(items[target - 1])]; --target) {
      items[target] = items[target - 1];
    }
    items[target] = item;
  }
}

/// How many leading bits of a range of `range_bits` to sort `count` keys on.
int choose_bit_count(std::size_t count, int range_bits) {
  // A range this wide is REALs of both signs, or a zero: their exponents distinguish few keys.
  const int extra_bits = range_bits > 60 ? 13 : 8;
  return std::min({range_bits, kIndexBits, std::bit_width(count) + extra_bits});
}

/// The first i in [begin, end) whose key is below that of i - 1, which has the same digits.
template <class Key>
std::size_t find_inversion(const Key* keys, const std::uint64_t* items, std::size_t begin,
                           std::size_t end) {
  for (; begin < end; ++begin) {
    // Branchless: equal keys are unpredictable. Items with different digits both read `keys[0]`.
    const std::uint32_t mask = have_same_digits(items[begin - 1], items[begin]) ? UINT32_MAX : 0;
    if (keys[get_index(items[begin]) & mask] < keys[get_index(items[begin - 1]) & mask]) break;
  }
  return begin;
}

}  // namespace

void RadixArgsort::reset(std::size_t count, InterruptChecker& interrupt) {
  resize_for_overwrite(items_, count);
  resize_for_overwrite(spare_, count);
  interrupt.for_each(0, count, [items = items_.data()](std::size_t i) { items[i] = i; });
}

template <class Key>
void RadixArgsort::sort_range(std::span<const Key> keys, std::size_t begin, std::size_t end,
                              InterruptChecker& interrupt) {
  std::uint64_t* items = items_.data();
  if (end - begin <= kInsertionSortLimit) {
    return sort_by_insertion(keys.data(), items + begin, end - begin);
  }
  const auto get_key = [keys, items](std::size_t i) { return keys[get_index(items[i])]; };
  std::size_t sorted_end = begin + 1;
  interrupt.for_each_slice(sorted_end, end, [&](std::size_t first, std::size_t last) {
    while (first == sorted_end && first < last && get_key(first - 1) <= get_key(first)) {
      sorted_end = ++first;
    }
  });
  if (sorted_end == end) return;

  Key lowest = get_key(begin);
  Key highest = get_key(sorted_end - 1);
  interrupt.for_each(sorted_end, end, [&](std::size_t i) {
    lowest = std::min(lowest, get_key(i));
    highest = std::max(highest, get_key(i));
  });
  // Adding zero turns -0.0, whose bits are below those of 0.0, into 0.0.
  const std::uint64_t offset = to_ordered_bits(lowest + 0);
  const int range_bits = std::bit_width(to_ordered_bits(highest + 0) - offset);
  const int bits = choose_bit_count(end - begin, range_bits);
  const int dropped_bits = range_bits - bits;
  interrupt.for_each(begin, end, [=](std::size_t i) {
    const std::uint64_t digits = (to_ordered_bits(get_key(i) + 0) - offset) >> dropped_bits;
    items[i] = digits << kIndexBits | get_index(items[i]);
  });
  radix_sort(begin, end, bits, interrupt);
  if (dropped_bits == 0) return;

  // Sorts each run of items with the same digits that is not yet in order.
  constexpr std::size_t kItemsBetweenChecks = 1U << 14;
  for (std::size_t next = begin + 1; next < end;) {
    const std::size_t limit = std::min(end, next + kItemsBetweenChecks);
    const std::size_t inversion = find_inversion(keys.data(), items, next, limit);
    interrupt.record_work(inversion - next);
    next = inversion;
    if (inversion == limit) continue;
    std::size_t run_begin = inversion - 1;
    while (run_begin > begin && have_same_digits(items[run_begin - 1], items[inversion]))
      --run_begin;
    while (next < end && have_same_digits(items[next], items[inversion])) ++next;
    const std::uint64_t digits = items[inversion] >> kIndexBits << kIndexBits;
    sort_range(keys, run_begin, next, interrupt);
    items[next - 1] = digits | get_index(items[next - 1]);  // The next run is compared with it.
  }
}

void RadixArgsort::radix_sort(std::size_t begin, std::size_t end, int bits,
                              InterruptChecker& interrupt) {
  // More buckets than keys would cost more than another pass.
  const int max_digit_bits = std::min(kMaxDigitBits, std::bit_width(end - begin));
  const int pass_count = (bits + max_digit_bits - 1) / max_digit_bits;
  const int digit_bits = (bits + pass_count - 1) / pass_count;
  const std::uint64_t mask = (std::uint64_t{1} << digit_bits) - 1;

  std::uint64_t* source = items_.data();
  std::uint64_t* target = spare_.data();
  for (int shift = kIndexBits; shift < kIndexBits + bits; shift += digit_bits) {
    counts_.assign(static_cast<std::size_t>(mask + 1), 0);
    std::uint32_t* counts = counts_.data();
    interrupt.for_each(begin, end, [=](std::size_t i) { ++counts[source[i] >> shift & mask]; });
    std::exclusive_scan(counts_.begin(), counts_.end(), counts, static_cast<std::uint32_t>(begin));
    interrupt.for_each_scattered(begin, end, [=](std::size_t i) {
      target[counts[source[i] >> shift & mask]++] = source[i];
    });
    std::swap(source, target);
  }
  if (source != items_.data()) {
    interrupt.for_each(begin, end, [=](std::size_t i) { target[i] = source[i]; });
  }
}

template void RadixArgsort::sort_range(std::span<const double>, std::size_t, std::size_t,
                                       InterruptChecker&);
template void RadixArgsort::sort_range(std::span<const std::int64_t>, std::size_t, std::size_t,
                                       InterruptChecker&);

}  // namespace hopper
