#include "measure/counter_increase.h"

#include <cstddef>

#include "measure/readings.h"
#include "measure/sliding_range.h"
#include "numeric/moments.h"
#include "support/buffer.h"

namespace hopper {
namespace {

class IncreaseEvaluator final : public FrameEvaluator {
 public:
  explicit IncreaseEvaluator(const EvaluatorContext& context) : context_(context) {}

  void start_key(const MeasureInput& input) override {
    const std::span<const double> cells = input.columns[0];
    readings_.load(input, EqualTimes::kKeepAll, *context_.interrupt);
    summed_range_.invalidate();
    reading_counts_.clear();
    if (readings_.size() == cells.size()) return;
    resize_for_overwrite(reading_counts_, cells.size() + 1);
    reading_counts_[0] = 0;
    context_.interrupt->for_each(0, cells.size(), [&](std::size_t event) {
      reading_counts_[event + 1] = reading_counts_[event] + (std::isnan(cells[event]) ? 0 : 1);
    });
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const Frame events = batch.frames[row];
      Frame range{count_readings_before(events.begin), count_readings_before(events.end)};
      const bool has_readings = !range.empty();
      if (context_.window_kind == WindowKind::kGrid) range = shift_range(range, batch.windows[row]);
      const double empty_result = has_readings ? 0 : kNullCell;
      const double result = range.empty() ? empty_result : sum_growth(range);
      for (const ResultWriter& writer : results) writer.cells[row] = result;
    }
  }

 private:
  [[nodiscard]] std::size_t count_readings_before(std::size_t event) const {
    return reading_counts_.empty() ? event : reading_counts_[event];
  }

  /// Moves the readings on each bound of `window` to the window that ends there. In a right-closed
  /// window they are already there.
  [[nodiscard]] Frame shift_range(Frame range, Window window) const {
    if (window.start >= window.end) return range;
    return {skip_readings_on_bound(range.begin, window.start),
            skip_readings_on_bound(range.end, window.end)};
  }

  /// The index after the readings from `index` on whose time is `bound`, unless the reading before
  /// them is more than a size earlier: the window that ends at `bound` is then empty and not a row.
  /// Months differ in length, so the size counts back from `bound` for both windows that meet
  /// there.
  [[nodiscard]] std::size_t skip_readings_on_bound(std::size_t index, Ticks bound) const {
    const TimeColumn& times = readings_.times;
    if (index == 0 || index == times.size() || times[index] != bound) return index;
    const Interval* size = context_.window_size;
    if (size != nullptr && times[index - 1] < size->subtract_from(bound)) return index;
    return times.find_lower_bound(bound + 1, index);
  }

  double sum_growth(Frame range) {
    summed_range_.move_to(
        range, *context_.interrupt, [&] { growth_.clear(); },
        [&](auto change, std::size_t index) {
          const double value = readings_.values[index];
          const double previous = readings_.values[index == 0 ? 0 : index - 1];
          // Two exact terms, because their difference would be rounded.
          const bool is_unchanged = value == previous;
          growth_.apply<change()>(is_unchanged ? 0.0 : value);
          growth_.apply<change()>(is_unchanged ? 0.0 : -get_counter_base(previous, value));
        });
    const double sum = growth_.compute(MomentStatistic::kSum);
    return std::isnan(sum) ? kNullCell : sum;
  }

  EvaluatorContext context_;
  Readings readings_;
  Buffer<std::size_t> reading_counts_;  // Before each event. Empty if no value is NULL.
  SlidingRange summed_range_;
  Moments growth_;
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_increase_evaluator(std::span<const MeasureCall> /*calls*/,
                                                          const EvaluatorContext& context) {
  return std::make_unique<IncreaseEvaluator>(context);
}

}  // namespace hopper
