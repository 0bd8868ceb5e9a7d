#include "events/key_events.h"

#include <cstdint>
#include <limits>

#include "support/error.h"
#include "support/radix_argsort.h"

namespace hopper {
namespace {

template <class T>
void permute(Buffer<T>& items, const RadixArgsort& order, InterruptChecker& interrupt) {
  Buffer<T> sorted(items.size());
  interrupt.for_each(0, items.size(), [&](std::size_t i) { sorted[i] = items[order[i]]; });
  items.swap(sorted);
}

}  // namespace

void KeyEvents::reset(const Axis& axis, std::span<const std::size_t> input_indexes,
                      std::size_t max_count) {
  if (max_count >= std::numeric_limits<std::uint32_t>::max()) {
    fail("a key has {} events, and the limit is 4,294,967,294; add a key or a time condition",
         max_count);
  }
  axis_ = &axis;
  input_indexes_ = input_indexes;
  size_ = 0;
  times_.scale = axis.get_plain_scale();
  times_.fractions.clear();
  resize_for_overwrite(times_.wholes, max_count);
  for (const std::size_t input : input_indexes) {
    if (input >= columns_.size()) columns_.resize(input + 1);
    resize_for_overwrite(columns_[input], max_count);
  }
}

void KeyEvents::set_ticks(std::size_t index, Ticks time) {
  // A constant divisor compiles to a multiplication.
  const Ticks whole = times_.scale == 1 ? time : floor_div(time, kMillion);
  times_.wholes[index] = static_cast<std::int64_t>(whole);
  const auto fraction = static_cast<std::int32_t>(time - whole * times_.scale);
  if (fraction == 0) return;
  if (times_.fractions.empty()) times_.fractions.assign(times_.wholes.size(), 0);
  times_.fractions[index] = fraction;
}

void KeyEvents::finish(InterruptChecker& interrupt) {
  times_.wholes.resize(size_);
  if (!times_.fractions.empty()) times_.fractions.resize(size_);
  for (const std::size_t input : input_indexes_) columns_[input].resize(size_);
  if (!is_sorted(interrupt)) sort(interrupt);
}

bool KeyEvents::is_sorted(InterruptChecker& interrupt) const {
  bool is_ascending = true;
  interrupt.for_each_slice(1, size_, [&](std::size_t first, std::size_t last) {
    if (times_.fractions.empty()) {
      const std::int64_t* wholes = times_.wholes.data();
      is_ascending = is_ascending && std::is_sorted(wholes + first - 1, wholes + last);
      return;
    }
    for (std::size_t i = first; i < last && is_ascending; ++i) {
      is_ascending = times_[i - 1] <= times_[i];
    }
  });
  return is_ascending;
}

void KeyEvents::sort(InterruptChecker& interrupt) {
  RadixArgsort order;
  order.reset(size_, interrupt);
  if (!times_.fractions.empty()) {
    const Buffer<std::int64_t> fractions(times_.fractions.begin(), times_.fractions.end());
    order.sort_range<std::int64_t>(fractions, 0, size_, interrupt);
  }
  order.sort_range<std::int64_t>(times_.wholes, 0, size_, interrupt);
  order.free_scratch_memory();
  permute(times_.wholes, order, interrupt);
  if (!times_.fractions.empty()) permute(times_.fractions, order, interrupt);
  for (const std::size_t input : input_indexes_) permute(columns_[input], order, interrupt);
}

}  // namespace hopper
