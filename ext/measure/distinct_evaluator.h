#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "measure/measure.h"
#include "support/buffer.h"

namespace hopper {

/// count(DISTINCT x) as the number of a frame's events that are the latest with their value. That
/// takes one lookup for an event that enters, and none for one that leaves.
///
/// Events have sequence numbers that never repeat, so the lookup tables are never cleared: an entry
/// from before the frame, or from another key, has expired.
class DistinctEvaluator final : public FrameEvaluator {
 public:
  DistinctEvaluator(std::span<const MeasureCall> /*calls*/, const EvaluatorContext& context)
      : interrupt_(*context.interrupt) {}

  void start_key(const MeasureInput& input) override;
  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override;

 private:
  void restart_at(std::size_t event);
  void add_events(std::size_t first, std::size_t last);
  void erase_expired_entries();

  InterruptChecker& interrupt_;
  std::span<const double> cells_;
  Frame frame_;
  std::uint64_t distinct_count_ = 0;
  Buffer<std::uint8_t> is_latest_;     // By event; initialised only inside the frame.
  std::uint64_t sequence_offset_ = 1;  // An event's sequence number less its index.

  // The sequence number of each value's latest event, or 0. The array has small INTEGERs in its
  // first half and small dictionary codes in its second; the hash table has all other values.
  Buffer<std::uint64_t> dense_entries_;
  boost::unordered_flat_map<std::uint64_t, std::uint64_t, boost::hash<std::uint64_t>,
                            std::equal_to<>,
                            BulkAllocator<std::pair<const std::uint64_t, std::uint64_t>>>
      hashed_entries_;
  std::size_t max_hashed_count_ = 2048;
  std::uint64_t total_event_count_ = 0;
};

}  // namespace hopper
