#include "measure/distinct_evaluator.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace hopper {
namespace {

constexpr std::uint64_t kMaxDenseEntryCount = 1U << 18;

}  // namespace

void DistinctEvaluator::start_key(const MeasureInput& input) {
  cells_ = input.columns[0];
  resize_for_overwrite(is_latest_, cells_.size());
  restart_at(0);
  // The array grows with the input, so that initialising it is a small part of the cost.
  total_event_count_ += cells_.size();
  const auto entry_count = static_cast<std::size_t>(
      std::min(kMaxDenseEntryCount, std::bit_ceil(4 * total_event_count_)));
  if (entry_count > dense_entries_.size()) dense_entries_.assign(entry_count, 0);
}

void DistinctEvaluator::evaluate_frames(const FrameBatch& batch,
                                        std::span<const ResultWriter> results) {
  for (std::size_t row = 0; row < batch.frames.size(); ++row) {
    const Frame next = batch.frames[row];
    if (!next.empty()) {
      if (next.begin < frame_.begin || next.end < frame_.end || next.begin >= frame_.end) {
        restart_at(next.begin);
      }
      interrupt_.for_each_slice(frame_.begin, next.begin, [&](std::size_t first, std::size_t last) {
        distinct_count_ -= std::accumulate(&is_latest_[first], &is_latest_[last], std::uint32_t{0});
        frame_.begin = last;
      });
      interrupt_.for_each_slice(frame_.end, next.end, [&](std::size_t first, std::size_t last) {
        add_events(first, last);
      });
    }
    for (const ResultWriter& writer : results) {
      writer.set_count(row, next.empty() ? 0 : distinct_count_);
    }
  }
}

void DistinctEvaluator::restart_at(std::size_t event) {
  sequence_offset_ += frame_.end;
  frame_ = {event, event};
  distinct_count_ = 0;
}

void DistinctEvaluator::add_events(std::size_t first, std::size_t last) {
  if (hashed_entries_.size() > max_hashed_count_) erase_expired_entries();
  // Locals, because a store to a byte may alias any member.
  const double* cells = cells_.data();
  std::uint8_t* is_latest = is_latest_.data();
  std::uint64_t* dense_entries = dense_entries_.data();
  const std::size_t dense_limit = dense_entries_.size() / 2;
  const std::uint64_t offset = sequence_offset_;
  const std::uint64_t first_sequence = offset + frame_.begin;
  std::uint64_t count = distinct_count_;
  for (std::size_t event = first; event < last; ++event) {
    const PackedValue value(cells[event]);
    const bool is_code = value.has_tag(PackedValue::Tag::kDictionaryCode);
    std::uint64_t* entry = nullptr;
    if ((is_code || value.has_tag(PackedValue::Tag::kInteger)) &&
        value.get_payload() < dense_limit) {
      entry = dense_entries + value.get_payload() + (is_code ? dense_limit : 0);
    } else if (value.is_missing()) {
      is_latest[event] = 0;
      continue;
    } else {
      entry = &hashed_entries_[value.bits()];
    }
    const std::uint64_t previous = std::exchange(*entry, offset + event);
    // Branchless: without a previous event in the frame, the first store is overwritten.
    const std::uint64_t repeat_mask = previous >= first_sequence ? UINT64_MAX : 0;
    is_latest[event + ((previous - offset - event) & repeat_mask)] = 0;
    is_latest[event] = 1;
    count += 1 + repeat_mask;
  }
  distinct_count_ = count;
  frame_.end = last;
}

void DistinctEvaluator::erase_expired_entries() {
  const std::uint64_t first_sequence = sequence_offset_ + frame_.begin;
  erase_if(hashed_entries_, [=](const auto& entry) { return entry.second < first_sequence; });
  max_hashed_count_ = std::max(max_hashed_count_, 4 * hashed_entries_.size());
}

}  // namespace hopper
