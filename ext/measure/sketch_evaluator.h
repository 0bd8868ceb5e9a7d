#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "measure/measure.h"

namespace hopper {

/// Slides an accumulator that can merge but not remove, by the two-stack method on blocks of
/// events. A frame is a few events, then a stored suffix that ends at `back_frame_.begin`, and then
/// `back_`. So a result costs one block and two merges, whatever the overlap of the frames.
template <class Accumulator>
class SketchEvaluator final : public FrameEvaluator {
 public:
  SketchEvaluator(std::span<const MeasureCall> calls, const EvaluatorContext& context)
      : call_(calls.front()), interrupt_(*context.interrupt) {}

  void start_key(const MeasureInput& input) override {
    input_ = input;
    is_state_valid_ = false;
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      if (row > 0 && batch.frames[row] == batch.frames[row - 1]) {
        for (const ResultWriter& writer : results) writer.cells[row] = writer.cells[row - 1];
        continue;
      }
      const Value sketch = aggregate_frame(batch.frames[row]).get_result(call_);
      interrupt_.record_work(sketch.is_null() ? 1 : sketch.bytes().size());
      for (const ResultWriter& writer : results) {
        writer.cells[row] = kNullCell;
        if (!sketch.is_null()) writer.set_blob(row, std::string(sketch.bytes()));
      }
    }
  }

 private:
  static constexpr std::size_t kMaxSuffixCount = 1024;

  Accumulator& aggregate_frame(Frame frame) {
    // The state is invalid until the changes are complete, in case they are interrupted.
    const bool is_valid = std::exchange(is_state_valid_, false);
    if (!is_valid || frame.begin > back_frame_.begin || frame.end < back_frame_.end) {
      const bool is_overlapping = is_valid && frame.begin < back_frame_.end;
      restart_at(is_overlapping ? frame.end : frame.begin, frame.size());
    }
    add_events(back_, {back_frame_.end, frame.end});
    back_frame_.end = frame.end;
    const std::size_t pivot = back_frame_.begin;
    const std::size_t block_count = (pivot - frame.begin) / block_size_;
    while (suffixes_.size() < block_count) {
      const std::size_t end = pivot - suffixes_.size() * block_size_;
      suffixes_.push_back(suffixes_.empty() ? Accumulator() : suffixes_.back());
      add_events(suffixes_.back(), {end - block_size_, end});
    }
    is_state_valid_ = true;
    if (frame.begin == pivot) return back_;

    combined_.clear();
    if (block_count > 0) combined_.merge(suffixes_[block_count - 1]);
    combined_.merge(back_);
    add_events(combined_, {frame.begin, pivot - block_count * block_size_});
    return combined_;
  }

  void restart_at(std::size_t pivot, std::size_t frame_size) {
    back_.clear();
    back_frame_ = {pivot, pivot};
    suffixes_.clear();
    block_size_ = std::max(Accumulator::kMinBlockSize, frame_size / kMaxSuffixCount);
  }

  void add_events(Accumulator& accumulator, Frame events) {
    for (std::size_t event = events.begin; event < events.end; ++event) {
      const Value value = input_.dictionary->unpack(PackedValue(input_.columns[0][event]));
      accumulator.add_value(value);
      interrupt_.record_work(value.has_bytes() ? 1 + value.bytes().size() / 8 : 1);
    }
  }

  MeasureCall call_;
  InterruptChecker& interrupt_;
  MeasureInput input_;
  bool is_state_valid_ = false;
  std::size_t block_size_ = 1;
  std::vector<Accumulator> suffixes_;  ///< Element i covers the i + 1 blocks before `back_frame_`.
  Accumulator back_;
  Frame back_frame_;
  Accumulator combined_;
};

}  // namespace hopper
