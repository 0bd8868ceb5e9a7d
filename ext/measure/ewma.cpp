#include "measure/ewma.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "arguments/number.h"
#include "arguments/times.h"
#include "measure/rolling_row.h"
#include "measure/signal.h"
#include "numeric/interpolation.h"
#include "numeric/undefined.h"
#include "support/buffer.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

/// y = alpha * x + (1 - alpha) * y, from the first value on.
class ExponentialAverage {
 public:
  void add_value(double x, double alpha) {
    average_ = has_value_ ? interpolate_linearly(average_, x, alpha) : x;
    has_value_ = true;
  }

  [[nodiscard]] bool has_value() const { return has_value_; }
  [[nodiscard]] double get_cell() const {
    return std::isnan(average_) ? kNullCell : average_ + 0.0;
  }

 private:
  double average_ = kUndefined;
  bool has_value_ = false;
};

/// 1 - 2^-half_life_count. Only IEEE operations are used, so every platform gives the same bits.
double compute_alpha(double half_life_count) {
  if (half_life_count >= 64) return 1;
  const auto whole_count = static_cast<int>(half_life_count);
  const double exponent = (half_life_count - whole_count) * std::numbers::ln2;
  // The Taylor series of 1 - e^-exponent, to below the last bit for an exponent under ln 2.
  static constexpr std::array kCoefficients = [] {
    std::array<double, 17> coefficients{};
    double factorial = 1;
    for (std::size_t degree = 1; degree <= coefficients.size(); ++degree) {
      factorial *= static_cast<double>(degree);
      coefficients[coefficients.size() - degree] = 1 / factorial;
    }
    return coefficients;
  }();
  double series = 0;
  for (const double coefficient : kCoefficients) series = coefficient - exponent * series;
  const double whole_decay = 1 / static_cast<double>(std::uint64_t{1} << whole_count);
  return (1 - whole_decay) + whole_decay * (exponent * series);
}

/// The average after each event of one key, computed as far as it has been requested.
class AverageColumn {
 public:
  AverageColumn(const MeasureParameters& parameters, const Axis& axis) : alpha_(parameters.number) {
    if (parameters.duration)
      half_life_ = convert_ticks_to_real(axis.get_length(*parameters.duration));
  }

  void start_key(const MeasureInput& input) {
    input_ = input;
    resize_for_overwrite(cells_, input.columns[0].size());
    computed_count_ = 0;
    average_ = {};
  }

  /// The average of the events before `event_end`.
  double get_average(std::size_t event_end, InterruptChecker& interrupt) {
    if (event_end > computed_count_) {
      constexpr std::size_t kLookahead = 1024;
      interrupt.for_each(computed_count_, std::min(event_end + kLookahead, cells_.size()),
                         [&](std::size_t event) { add_event(event); });
    }
    return event_end == 0 ? kNullCell : cells_[event_end - 1];
  }

 private:
  void add_event(std::size_t event) {
    if (const double x = input_.columns[0][event]; !std::isnan(x)) {
      if (half_life_) advance_time((*input_.times)[event]);
      average_.add_value(x, alpha_);
    }
    cells_[computed_count_++] = average_.get_cell();
  }

  void advance_time(Ticks time) {
    const Ticks elapsed = average_.has_value() ? time - last_time_ : 0;
    last_time_ = time;
    if (elapsed == last_elapsed_) return;
    last_elapsed_ = elapsed;
    alpha_ = compute_alpha(convert_ticks_to_real(elapsed) / *half_life_);
  }

  double alpha_;  // With a half-life, that of `last_elapsed_`.
  std::optional<double> half_life_;
  Ticks last_time_ = 0;
  Ticks last_elapsed_ = 0;
  MeasureInput input_;
  ExponentialAverage average_;
  Buffer<double> cells_;
  std::size_t computed_count_ = 0;
};

class EwmaEvaluator final : public FrameEvaluator {
 public:
  EwmaEvaluator(std::span<const MeasureCall> calls, const EvaluatorContext& context)
      : interrupt_(*context.interrupt) {
    for (const MeasureCall& call : calls) columns_.emplace_back(call.parameters, *context.axis);
  }

  void start_key(const MeasureInput& input) override {
    for (AverageColumn& column : columns_) column.start_key(input);
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      for (std::size_t row = 0; row < batch.frames.size(); ++row) {
        const std::size_t event_end = get_row_event_end(batch, row);
        results[i].cells[row] = columns_[i].get_average(event_end, interrupt_);
      }
    }
  }

 private:
  InterruptChecker& interrupt_;
  std::vector<AverageColumn> columns_;
};

class EwmaAccumulator final : public RowAccumulator {
 public:
  explicit EwmaAccumulator(double alpha) : alpha_(alpha) {}

  void add_row(std::span<const Value> inputs) override {
    if (!inputs[0].is_null()) average_.add_value(inputs[0].nearest_real(), alpha_);
  }

  void remove_row(std::span<const Value> /*inputs*/) override {
    fail(
        "the frame drops rows, but the average depends on all earlier rows; start the frame at "
        "UNBOUNDED PRECEDING, as OVER (ORDER BY time) does");
  }

  Value get_result(const MeasureCall& /*call*/) override {
    return Value::real(average_.get_cell());
  }

 private:
  double alpha_;
  ExponentialAverage average_;
};

double parse_alpha(std::string_view text) {
  const double alpha = parse_number(text).value_or(Value()).nearest_real();
  if (!(alpha > 0 && alpha <= 1)) {
    fail("alpha {} is out of range; give a number above 0 and at most 1, such as 'alpha=0.3'",
         quote_text(text));
  }
  return alpha;
}

Duration parse_half_life(std::string_view text) {
  if (const std::string lower = lowercase(text);
      lower.ends_with("row") || lower.ends_with("rows")) {
    fail("half_life {} is not a duration; for a half-life of n rows, set alpha= to 1 - 2^(-1/n)",
         quote_text(text));
  }
  Duration half_life = read_duration(Value::text(text), "half_life");
  if (half_life.is_months()) {
    fail("{} is in months, which differ in length; use days, such as 'half_life=30 days'",
         half_life.label);
  }
  return half_life;
}

}  // namespace

MeasureParameters parse_ewma_decay(std::span<const Value> parameters) {
  const std::string_view option = parameters[0].is_text() ? parameters[0].bytes() : "";
  const std::size_t equals = option.find('=');
  const std::string name =
      equals == std::string_view::npos ? "" : lowercase(trim(option.substr(0, equals)));
  if (name != "alpha" && name != "half_life") {
    fail("the parameter {} is not a decay; write it as 'alpha=0.3' or 'half_life=10 minutes'",
         describe(parameters[0]));
  }
  const std::string_view value = trim(option.substr(equals + 1));
  MeasureParameters parsed;
  if (name == "alpha") parsed.number = parse_alpha(value);
  if (name == "half_life") parsed.duration = parse_half_life(value);
  return parsed;
}

std::unique_ptr<FrameEvaluator> create_ewma_evaluator(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context) {
  return std::make_unique<EwmaEvaluator>(calls, context);
}

std::unique_ptr<RowAccumulator> create_ewma_accumulator(const MeasureCall& call,
                                                        InterruptChecker& /*interrupt*/) {
  if (call.parameters.duration) {
    fail(
        "{} needs the rows' times, which a SQL function does not have; declare it as a measure of "
        "a rolling_view, or use 'alpha=0.3'",
        call.parameters.duration->label);
  }
  return std::make_unique<EwmaAccumulator>(call.parameters.number);
}

}  // namespace hopper
