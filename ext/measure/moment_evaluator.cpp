// Sums, averages and variances from a column.

#include <algorithm>
#include <vector>

#include "measure/frame_loop.h"
#include "measure/moment_measures.h"
#include "measure/prefix_sums.h"
#include "measure/sliding_range.h"
#include "numeric/moments.h"

namespace hopper {
namespace {

/// Uses prefix sums, and slides `Moments` over the frames whose values do not fit those.
template <class Sums>
class MomentEvaluator final : public FrameEvaluator {
 public:
  MomentEvaluator(std::span<const MeasureCall> calls, InterruptChecker& interrupt)
      : interrupt_(interrupt), prefix_sums_(interrupt) {
    for (const MeasureCall& call : calls) statistics_.push_back(get_moment_statistic(call));
  }

  void start_key(const MeasureInput& input) override {
    cells_ = input.columns[0];
    prefix_sums_.reset(cells_);
    moments_range_.invalidate();
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    prefix_sums_.set_read_limit(get_extent(batch.frames).end);
    if (results.size() == 1) return write_results(batch.frames, results.first<1>());
    write_results(batch.frames, results);
  }

 private:
  template <std::size_t kCallCount>
  void write_results(std::span<const Frame> frames,
                     std::span<const ResultWriter, kCallCount> results) {
    for_each_new_frame(frames, results, [this, results](Frame frame, std::size_t row) {
      Sums sums;
      if (!prefix_sums_.try_get_sums(frame, sums)) return slide_moments(frame, results, row);
      for (std::size_t i = 0; i < results.size(); ++i) {
        results[i].cells[row] =
            compute_statistic(statistics_[i], sums, prefix_sums_.get_position());
      }
    });
  }

  [[gnu::noinline]] void slide_moments(Frame frame, std::span<const ResultWriter> results,
                                       std::size_t row) {
    moments_range_.move_to(
        frame, interrupt_, [this] { moments_.clear(); },
        [this](auto change, std::size_t event) { moments_.apply<change()>(cells_[event]); });
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i].cells[row] = moments_.compute(statistics_[i]);
    }
  }

  InterruptChecker& interrupt_;
  std::vector<MomentStatistic> statistics_;
  std::span<const double> cells_;
  PrefixSums<Sums> prefix_sums_;
  Moments moments_;
  SlidingRange moments_range_;
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_moment_evaluator(std::span<const MeasureCall> calls,
                                                        const EvaluatorContext& context) {
  if (std::ranges::any_of(calls, needs_squares, get_moment_statistic)) {
    return std::make_unique<MomentEvaluator<NarrowSums>>(calls, *context.interrupt);
  }
  return std::make_unique<MomentEvaluator<NarrowTotal>>(calls, *context.interrupt);
}

}  // namespace hopper
