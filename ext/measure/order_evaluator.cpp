// Quantiles and `mad` from a column, by selection in each frame or from sliding ranks.

#include <algorithm>
#include <utility>
#include <vector>

#include "measure/frame_loop.h"
#include "measure/lazy_sorted_values.h"
#include "measure/order_measures.h"
#include "measure/sliding_ranks.h"
#include "numeric/mad.h"

namespace hopper {
namespace {

/// Whether selection in each frame costs less than sliding ranks over `new_event_count` events.
bool is_selection_faster(std::span<const Frame> frames, std::size_t new_event_count) {
  // The costs of sliding ranks, in units of the cost of selection for one value.
  constexpr std::int64_t kCostOfEvent = 4;
  constexpr std::int64_t kCostOfFrame = 3;
  std::int64_t budget = kCostOfEvent * static_cast<std::int64_t>(new_event_count);
  Frame previous;
  for (const Frame frame : frames) {
    if (frame.empty() || frame == std::exchange(previous, frame)) continue;
    budget += kCostOfFrame - static_cast<std::int64_t>(frame.size());
    if (budget < 0) return false;
  }
  return true;
}

class OrderEvaluator final : public FrameEvaluator {
 public:
  OrderEvaluator(std::span<const MeasureCall> calls, InterruptChecker& interrupt)
      : selection_(interrupt), ranks_(calls.size(), interrupt) {
    for (const MeasureCall& call : calls) {
      const bool is_mad = get_order_statistic(call) == OrderStatistic::kMad;
      calls_.push_back({.quantile = get_quantile(call), .is_mad = is_mad});
    }
  }

  void start_key(const MeasureInput& input) override {
    cells_ = input.columns[0];
    ranks_.reset(cells_);
    last_extent_ = {};
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    const Frame extent = get_extent(batch.frames);
    // Where a batch continues the last one, more are likely to follow, so blocks may read ahead.
    const bool is_continuation =
        extent.begin >= last_extent_.begin && extent.begin < last_extent_.end;
    const std::size_t first_new_event = is_continuation ? last_extent_.end : extent.begin;
    const std::size_t read_limit = is_continuation ? cells_.size() : extent.end;
    last_extent_ = extent;
    if (is_selection_faster(batch.frames, extent.end - std::min(extent.end, first_new_event))) {
      select_in_each_frame(batch.frames, results);
    } else if (results.size() == 1) {
      slide_ranks(batch.frames, results.first<1>(), read_limit);
    } else {
      slide_ranks(batch.frames, results, read_limit);
    }
  }

 private:
  struct Call {
    Quantile quantile;
    bool is_mad = false;
  };

  void select_in_each_frame(std::span<const Frame> frames, std::span<const ResultWriter> results) {
    for_each_new_frame(frames, results, [this, results](Frame frame, std::size_t row) {
      selection_.assign(cells_.subspan(frame.begin, frame.size()));
      for (std::size_t i = 0; i < results.size(); ++i) {
        const double quantile =
            calls_[i].quantile.compute(selection_.size(), [&](std::size_t rank, std::size_t step) {
              return ValuePair{selection_.get_value(rank), selection_.get_value(rank + step)};
            });
        results[i].cells[row] = calls_[i].is_mad ? find_mad(selection_, quantile) : quantile;
      }
    });
  }

  template <std::size_t kCallCount>
  void slide_ranks(std::span<const Frame> frames, std::span<const ResultWriter, kCallCount> results,
                   std::size_t read_limit) {
    for_each_new_frame(frames, results, [this, results, read_limit](Frame frame, std::size_t row) {
      ranks_.move_to<kCallCount>(frame, read_limit);
      for (std::size_t i = 0; i < results.size(); ++i) {
        const double quantile = calls_[i].quantile.compute(
            ranks_.size(),
            [&](std::size_t rank, std::size_t step) { return ranks_.get_values(i, rank, step); });
        results[i].cells[row] = calls_[i].is_mad ? find_mad(ranks_, quantile) : quantile;
      }
    });
  }

  template <class Values>
  [[gnu::noinline]] double find_mad(Values& values, double median) {
    return compute_mad(values.size(), median, mad_run_start_,
                       [&](std::size_t rank) { return values.get_value(rank); });
  }

  std::vector<Call> calls_;
  std::span<const double> cells_;
  Frame last_extent_;
  LazySortedValues selection_;
  SlidingRanks ranks_;
  std::size_t mad_run_start_ = 0;
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_order_evaluator(std::span<const MeasureCall> calls,
                                                       const EvaluatorContext& context) {
  return std::make_unique<OrderEvaluator>(calls, *context.interrupt);
}

}  // namespace hopper
