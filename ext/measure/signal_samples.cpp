#include "measure/signal_samples.h"

#include <cmath>

#include "measure/rolling_row.h"
#include "measure/signal.h"

namespace hopper {
namespace {

enum class Sampling : std::uint8_t { kLastReading, kLinear };

template <Sampling kSampling>
class SampleEvaluator final : public FrameEvaluator {
 public:
  explicit SampleEvaluator(const EvaluatorContext& context)
      : signal_(context), is_rolling_(context.window_kind == WindowKind::kRolling) {}

  void start_key(const MeasureInput& input) override {
    event_times_ = input.times;
    signal_.load(input);
    reading_count_ = 0;
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const double sample = is_rolling_ ? sample_row(get_row_time(batch, row, *event_times_))
                                        : sample_window(batch.frames[row], batch.windows[row]);
      const double result = std::isnan(sample) ? kNullCell : sample + 0.0;
      for (const ResultWriter& writer : results) writer.cells[row] = result;
    }
  }

 private:
  double sample_row(Ticks time) {
    return kSampling == Sampling::kLinear ? interpolate_at(time) : find_held_value(time, time);
  }

  double sample_window(Frame events, Window window) {
    if (kSampling == Sampling::kLinear) return interpolate_at(window.start);
    // A right-closed window contains the readings at its end.
    const bool contains_end = !events.empty() && (*event_times_)[events.end - 1] == window.end;
    return find_held_value(contains_end ? window.end : window.end - 1, window.end);
  }

  /// The last reading at or before `last_time`, if it holds until `end`.
  double find_held_value(Ticks last_time, Ticks end) {
    reading_count_ = signal_.count_readings_through(last_time, reading_count_);
    if (reading_count_ == 0) return kNullCell;
    const std::size_t index = reading_count_ - 1;
    return end - signal_.get_time(index) <= signal_.get_max_gap() ? signal_.get_value(index)
                                                                  : kNullCell;
  }

  double interpolate_at(Ticks time) {
    reading_count_ = signal_.count_readings_through(time, reading_count_);
    if (reading_count_ == 0) return kNullCell;
    const std::size_t index = reading_count_ - 1;
    const Ticks offset = time - signal_.get_time(index);
    if (offset == 0) return signal_.get_value(index);
    return signal_.has_line(index) ? signal_.interpolate(index, convert_ticks_to_real(offset))
                                   : kNullCell;
  }

  Signal signal_;
  bool is_rolling_;
  const TimeColumn* event_times_ = nullptr;
  std::size_t reading_count_ = 0;  // Through the last sampled time; a hint for the next search.
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_locf_evaluator(std::span<const MeasureCall> /*calls*/,
                                                      const EvaluatorContext& context) {
  return std::make_unique<SampleEvaluator<Sampling::kLastReading>>(context);
}

std::unique_ptr<FrameEvaluator> create_interpolate_evaluator(std::span<const MeasureCall> /*calls*/,
                                                             const EvaluatorContext& context) {
  return std::make_unique<SampleEvaluator<Sampling::kLinear>>(context);
}

}  // namespace hopper
