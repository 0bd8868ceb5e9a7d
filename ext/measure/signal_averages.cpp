// Segment i of a signal runs from reading i to the next. The segments that lie wholly in a window
// slide through an exact sum, and the two that its bounds cut are added for one result only. So a
// result does not depend on the windows before it, and a constant signal gives that constant.

#include "measure/signal_averages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "measure/counter_increase.h"
#include "measure/signal.h"
#include "measure/sliding_range.h"
#include "numeric/weighted_sum.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

enum class Integrand : std::uint8_t { kHeldValue, kLinearValue, kCounterRate };

/// Adds value * factor to an integral, over `duration` ticks.
struct IntegralTerm {
  double value = 0;
  double factor = 0;
  double duration = 0;
};

template <Integrand kIntegrand>
class SlidingAverage {
 public:
  SlidingAverage(const Signal& signal, const EvaluatorContext& context)
      : signal_(signal),
        interrupt_(*context.interrupt),
        ticks_per_second_(static_cast<double>(context.axis->get_ticks_per_second())) {}

  void start_key() { summed_segments_.invalidate(); }

  /// Nothing if the signal covers none of the window's time. NaN if infinities cancel.
  std::optional<double> compute_average(Window window) {
    if (window.start >= window.end) return std::nullopt;
    start_count_ = signal_.count_readings_through(window.start, start_count_);
    end_count_ = signal_.count_readings_through(window.end, end_count_);
    const Frame whole_segments{start_count_, std::max(start_count_ + 1, end_count_) - 1};
    summed_segments_.move_to(
        whole_segments, interrupt_, [&] { sum_.clear(); },
        [&](auto change, std::size_t index) {
          apply<change()>(integrate(index, signal_.get_time(index), signal_.get_time(index + 1)));
        });

    const std::array cut_segments{
        start_count_ > 0 ? integrate_within(start_count_ - 1, window) : IntegralTerm(),
        end_count_ > start_count_ ? integrate_within(end_count_ - 1, window) : IntegralTerm()};
    for (const IntegralTerm& term : cut_segments) apply<Change::kAdd>(term);
    std::optional<double> average = sum_.compute_average();
    if (std::isnan(*average) && !sum_.has_weight()) average.reset();
    for (const IntegralTerm& term : cut_segments) apply<Change::kRemove>(term);
    return average;
  }

 private:
  template <Change kChange>
  [[gnu::always_inline]] void apply(const IntegralTerm& term) {
    if (term.duration == 0) return;
    sum_.apply<kChange>(Value::real(term.value), Value::real(term.factor),
                        Value::real(term.duration));
  }

  [[nodiscard]] IntegralTerm integrate_within(std::size_t index, Window window) const {
    const bool is_last = index + 1 == signal_.size();
    return integrate(index, std::max(window.start, signal_.get_time(index)),
                     is_last ? window.end : std::min(window.end, signal_.get_time(index + 1)));
  }

  /// Over the part of the segment `index` from `start` to `end`.
  [[nodiscard, gnu::always_inline]] IntegralTerm integrate(std::size_t index, Ticks start,
                                                           Ticks end) const {
    const Ticks reading_time = signal_.get_time(index);
    const double value = signal_.get_value(index);
    if constexpr (kIntegrand == Integrand::kHeldValue) {
      const Ticks expiry = std::clamp(reading_time + signal_.get_max_gap(), start, end);
      const double duration = convert_ticks_to_real(expiry - start);
      return {value, duration, duration};
    }
    if (!signal_.has_line(index)) return {};
    const Ticks length = signal_.get_time(index + 1) - reading_time;
    const double next_value = signal_.get_value(index + 1);
    const double duration = convert_ticks_to_real(end - start);
    if constexpr (kIntegrand == Integrand::kCounterRate) {
      const double growth = next_value - get_counter_base(value, next_value);
      const double share = end - start == length ? 1 : duration / convert_ticks_to_real(length);
      return {growth * share, ticks_per_second_, duration};
    }
    // The average along a line is its value at the midpoint.
    const double offset = convert_ticks_to_real(start - reading_time) + duration / 2;
    return {end - start == length ? std::midpoint(value, next_value)
                                  : signal_.interpolate(index, offset),
            duration, duration};
  }

  const Signal& signal_;
  InterruptChecker& interrupt_;
  double ticks_per_second_;
  SlidingRange summed_segments_;
  WeightedSum sum_;
  // The readings at or before each bound of the last window; hints for the next search.
  std::size_t start_count_ = 0;
  std::size_t end_count_ = 0;
};

double to_result_cell(double result) { return std::isnan(result) ? kNullCell : result; }

class TimeWeightedEvaluator final : public FrameEvaluator {
 public:
  TimeWeightedEvaluator(std::span<const MeasureCall> calls, const EvaluatorContext& context)
      : calls_(calls.begin(), calls.end()),
        signal_(context),
        held_average_(signal_, context),
        linear_average_(signal_, context) {}

  void start_key(const MeasureInput& input) override {
    event_times_ = input.times;
    signal_.load(input);
    held_average_.start_key();
    linear_average_.start_key();
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t i = 0; i < calls_.size(); ++i) {
      if (calls_[i].parameters.number == std::to_underlying(Integrand::kLinearValue)) {
        evaluate_call(linear_average_, batch, results[i]);
      } else {
        evaluate_call(held_average_, batch, results[i]);
      }
    }
  }

 private:
  void evaluate_call(auto& average, const FrameBatch& batch, const ResultWriter& writer) {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const std::optional<double> result = average.compute_average(batch.windows[row]);
      writer.cells[row] = result ? to_result_cell(*result) : find_last_reading(batch.frames[row]);
    }
  }

  double find_last_reading(Frame events) {
    if (events.empty()) return kNullCell;
    reading_count_ =
        signal_.count_readings_through((*event_times_)[events.end - 1], reading_count_);
    if (reading_count_ == 0) return kNullCell;
    const std::size_t index = reading_count_ - 1;
    return signal_.get_time(index) >= (*event_times_)[events.begin] ? signal_.get_value(index)
                                                                    : kNullCell;
  }

  std::vector<MeasureCall> calls_;
  Signal signal_;
  SlidingAverage<Integrand::kHeldValue> held_average_;
  SlidingAverage<Integrand::kLinearValue> linear_average_;
  const TimeColumn* event_times_ = nullptr;
  std::size_t reading_count_ = 0;  // A hint for `find_last_reading`.
};

class RateEvaluator final : public FrameEvaluator {
 public:
  explicit RateEvaluator(const EvaluatorContext& context)
      : signal_(context), average_(signal_, context) {}

  void start_key(const MeasureInput& input) override {
    signal_.load(input);
    average_.start_key();
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const double rate = average_.compute_average(batch.windows[row]).value_or(kUndefined);
      for (const ResultWriter& writer : results) writer.cells[row] = to_result_cell(rate);
    }
  }

 private:
  Signal signal_;
  SlidingAverage<Integrand::kCounterRate> average_;
};

}  // namespace

MeasureParameters parse_time_weighting(std::span<const Value> parameters) {
  const Value method = parameters.empty() ? Value::text("locf") : parameters[0];
  const std::string name = method.is_text() ? lowercase(trim(method.bytes())) : "";
  if (name != "locf" && name != "linear") {
    fail("unknown method {}; use 'locf' to hold each reading, or 'linear' for lines between them",
         describe(method));
  }
  MeasureParameters parsed;
  parsed.number =
      std::to_underlying(name == "linear" ? Integrand::kLinearValue : Integrand::kHeldValue);
  return parsed;
}

std::unique_ptr<FrameEvaluator> create_time_weighted_evaluator(std::span<const MeasureCall> calls,
                                                               const EvaluatorContext& context) {
  return std::make_unique<TimeWeightedEvaluator>(calls, context);
}

std::unique_ptr<FrameEvaluator> create_rate_evaluator(std::span<const MeasureCall> /*calls*/,
                                                      const EvaluatorContext& context) {
  return std::make_unique<RateEvaluator>(context);
}

}  // namespace hopper
