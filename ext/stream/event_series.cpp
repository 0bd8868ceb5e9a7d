#include "stream/event_series.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hopper {
namespace {

// A shorter frame is as fast to compute from scratch, which saves the key some kilobytes.
constexpr std::size_t kMinSlidingFrameSize = 32;

/// Replaces `buffer` with its elements from `first` on, and gives it this capacity.
template <class T>
void relocate_tail(Buffer<T>& buffer, std::size_t first, std::size_t capacity) {
  Buffer<T> moved;
  moved.reserve(capacity);
  moved.resize(buffer.size() - first);
  std::ranges::copy(std::span(buffer).subspan(first), moved.begin());
  buffer = std::move(moved);
}

/// Sets `values[first + i]` to the former `values[order[i]]`.
template <class T>
void permute_tail(T* values, std::size_t first, std::span<const std::size_t> order,
                  InterruptChecker& interrupt) {
  Buffer<T> permuted(order.size());
  interrupt.for_each(0, order.size(), [&](std::size_t i) { permuted[i] = values[order[i]]; });
  std::ranges::copy(permuted, values + first);
}

Frame shift_frame(Frame frame, std::size_t count) {
  return {std::max(frame.begin, count) - count, std::max(frame.end, count) - count};
}

}  // namespace

EventSeries::EventSeries(FrameMeasures& measures, const Axis& axis) : measures_(&measures) {
  times_.scale = axis.is_text() ? 1 : kMillion;
}

void EventSeries::add_event(Ticks time, std::span<const Value> operands) {
  if (times_.size() == capacity_) grow();
  const std::size_t index = times_.size();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    cells_[i * capacity_ + index] = measures_->pack_operand(i, operands[i]);
  }
  if (sorted_end_ == index && (index == 0 || times_[index - 1] <= time)) ++sorted_end_;

  const Ticks whole = times_.scale == 1 ? time : floor_div(time, kMillion);
  const auto fraction = static_cast<std::int32_t>(time - whole * times_.scale);
  if (fraction != 0 || !times_.fractions.empty()) {
    times_.fractions.insert(times_.fractions.end(), index - times_.fractions.size(), 0);
    times_.fractions.push_back(fraction);
  }
  times_.wholes.push_back(static_cast<std::int64_t>(whole));
}

void EventSeries::grow() {
  // Sliding accumulators have yet to remove the expired events of their frame.
  const std::size_t dropped_count = sliding_ ? sliding_->frame.begin : begin_;
  const std::size_t kept_count = times_.size() - dropped_count;
  const std::size_t capacity = 2 * kept_count + 3;
  Buffer<double> cells(capacity * measures_->get_operand_count());
  for (std::size_t i = 0; i < measures_->get_operand_count(); ++i) {
    std::copy_n(cells_.data() + i * capacity_ + dropped_count, kept_count, &cells[i * capacity]);
  }
  relocate_tail(times_.wholes, dropped_count, capacity);
  if (!times_.fractions.empty()) relocate_tail(times_.fractions, dropped_count, capacity);
  cells_ = std::move(cells);
  capacity_ = capacity;
  begin_ -= dropped_count;
  sorted_end_ -= dropped_count;
  frame_ = shift_frame(frame_, dropped_count);
  if (sliding_) {
    sliding_->frame = frame_;
    sliding_->are_evaluators_started = false;
  }
  measures_->get_interrupt_checker().record_work(kept_count);
}

void EventSeries::free_large_columns() {
  if (capacity_ <= kMinSlidingFrameSize) return;
  times_.wholes = Buffer<std::int64_t>();
  times_.fractions = Buffer<std::int32_t>();
  cells_ = Buffer<double>();
  capacity_ = 0;
}

void EventSeries::sort() {
  const std::size_t end = times_.size();
  if (sorted_end_ == end) return;
  InterruptChecker& interrupt = measures_->get_interrupt_checker();
  Ticks min_time = kFarFuture;
  interrupt.for_each(sorted_end_, end,
                     [&](std::size_t i) { min_time = std::min(min_time, times_[i]); });
  std::size_t first = sorted_end_;
  while (first > begin_ && times_[first - 1] > min_time) --first;

  Buffer<std::size_t> order(end - first);
  std::iota(order.begin(), order.end(), first);  // NOLINT(modernize-use-ranges): not in libc++.
  const auto is_earlier = [&](std::size_t a, std::size_t b) {
    interrupt.record_work(1);
    return times_[a] < times_[b];
  };
  const auto unsorted = order.begin() + static_cast<std::ptrdiff_t>(sorted_end_ - first);
  std::stable_sort(unsorted, order.end(), is_earlier);
  std::ranges::inplace_merge(order, unsorted, is_earlier);

  permute_tail(times_.wholes.data(), first, order, interrupt);
  if (!times_.fractions.empty()) permute_tail(times_.fractions.data(), first, order, interrupt);
  for (std::size_t i = 0; i < measures_->get_operand_count(); ++i) {
    permute_tail(&cells_[i * capacity_], first, order, interrupt);
  }
  sorted_end_ = end;
  if (first < frame_.end) {
    frame_.end = first;
    sliding_.reset();
  }
}

std::optional<Ticks> EventSeries::get_first_time() {
  sort();
  return size() > 0 ? std::optional(times_[begin_]) : std::nullopt;
}

std::size_t EventSeries::count_before(Ticks time) {
  sort();
  return std::max(begin_, times_.find_lower_bound(time, begin_)) - begin_;
}

std::optional<Ticks> EventSeries::expire_before(Ticks time) {
  const std::size_t count = count_before(time);
  if (count == 0) return std::nullopt;
  begin_ += count;
  const Ticks newest_time = times_[begin_ - 1];
  if (begin_ >= frame_.end) sliding_.reset();
  if (size() == 0) {
    times_.wholes.clear();
    times_.fractions.clear();
    begin_ = sorted_end_ = 0;
    frame_ = {};
  }
  return newest_time;
}

void EventSeries::evaluate_before(Ticks end, std::span<Value> results) {
  sort();
  const Frame frame{begin_, times_.find_lower_bound(end, frame_.end)};
  const bool slides = frame.size() >= kMinSlidingFrameSize && frame_.slides_to(frame);
  frame_ = frame;
  if (!slides) {
    sliding_.reset();
    return measures_->evaluate_frame({cells_, capacity_}, frame, results);
  }
  if (!sliding_) sliding_ = measures_->create_sliding_state(frame.begin);
  measures_->slide_to_frame({cells_, capacity_}, frame, *sliding_, results);
}

std::size_t EventSeries::find_session_last(const SessionRule& rule, std::size_t index) const {
  for (; index + 1 < times_.size() && rule.is_continued(times_[index], times_[index + 1]);
       ++index) {
    measures_->get_interrupt_checker().record_work(1);
  }
  return index;
}

Ticks EventSeries::find_first_session_end(const SessionRule& rule) {
  sort();
  const std::size_t last = find_session_last(rule, std::max(frame_.end, begin_ + 1) - 1);
  // The frame is empty, so that `evaluate_before` does not slide from it.
  frame_ = {last + 1, last + 1};
  return rule.get_end(times_[last]);
}

std::size_t EventSeries::count_in_ended_sessions(const SessionRule& rule, Ticks watermark) {
  if (size() == 0 || find_first_session_end(rule) >= watermark) return 0;
  std::size_t end = frame_.end;
  while (end < times_.size()) {
    const std::size_t last = find_session_last(rule, end);
    if (rule.get_end(times_[last]) >= watermark) break;
    end = last + 1;
  }
  return end - begin_;
}

}  // namespace hopper
