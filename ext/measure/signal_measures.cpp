// The measures that read events outside their frame, and those of rolling views.

#include <array>
#include <vector>

#include "arguments/number.h"
#include "measure/accumulator_adapters.h"
#include "measure/counter_increase.h"
#include "measure/ewma.h"
#include "measure/registry.h"
#include "measure/rolling_rank.h"
#include "measure/rolling_row.h"
#include "measure/signal_averages.h"
#include "measure/signal_samples.h"

namespace hopper {
namespace {

MeasureParameters parse_lag_row_count(std::span<const Value> parameters) {
  MeasureParameters parsed;
  parsed.number = parameters.empty() ? 1 : static_cast<double>(read_count(parameters[0], "n"));
  return parsed;
}

class LagEvaluator final : public FrameEvaluator {
 public:
  LagEvaluator(std::span<const MeasureCall> calls, const EvaluatorContext& /*context*/) {
    for (const MeasureCall& call : calls) {
      row_counts_.push_back(static_cast<std::uint64_t>(call.parameters.number));
    }
  }

  void start_key(const MeasureInput& input) override { input_ = input; }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t i = 0; i < row_counts_.size(); ++i) {
      for (std::size_t row = 0; row < batch.frames.size(); ++row) {
        const std::size_t event_end = get_row_event_end(batch, row);
        const auto event = static_cast<std::size_t>(event_end - 1 - row_counts_[i]);
        results[i].cells[row] = event_end > row_counts_[i] ? input_.columns[0][event] : kNullCell;
      }
    }
  }

 private:
  std::vector<std::uint64_t> row_counts_;  // Of each call.
  MeasureInput input_;
};

constexpr std::array kNumberInput{InputType::kNumber};
constexpr std::array kValueInput{InputType::kValue};

constexpr std::array kSignalMeasures{
    MeasureDefinition{.name = "increase",
                      .signature = "increase(x)",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kPreviousReading,
                      .depends_on_event_order = true,
                      .create_evaluator = create_increase_evaluator},
    MeasureDefinition{.name = "rate",
                      .signature = "rate(x)",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kAdjacentReadings,
                      .depends_on_event_order = true,
                      .create_evaluator = create_rate_evaluator},
    MeasureDefinition{.name = "time_weighted_avg",
                      .signature = "time_weighted_avg(x [, 'locf' or 'linear'])",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kAdjacentReadings,
                      .depends_on_event_order = true,
                      .max_parameter_count = 1,
                      .parse_parameters = parse_time_weighting,
                      .create_evaluator = create_time_weighted_evaluator},
    MeasureDefinition{.name = "interpolate",
                      .signature = "interpolate(x)",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kAdjacentReadings,
                      .depends_on_event_order = true,
                      .create_evaluator = create_interpolate_evaluator},
    // The SQL function of this name is a separate one, which has a frame and no times.
    MeasureDefinition{.name = "locf",
                      .signature = "locf(x)",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kPreviousReading,
                      .depends_on_event_order = true,
                      .create_evaluator = create_locf_evaluator},
    MeasureDefinition{.name = "ewma",
                      .signature = "ewma(x, 'alpha=0.3' or 'half_life=10 minutes')",
                      .input_types = kNumberInput,
                      .required_context = EventContext::kEarlierEvents,
                      .depends_on_event_order = true,
                      .is_rolling_only = true,
                      .is_sql_function = true,
                      .min_parameter_count = 1,
                      .max_parameter_count = 1,
                      .parse_parameters = parse_ewma_decay,
                      .create_evaluator = create_ewma_evaluator,
                      .create_row_accumulator = create_ewma_accumulator},
    MeasureDefinition{.name = "rolling_rank",
                      .signature = "rolling_rank(x)",
                      .input_types = kNumberInput,
                      .result_type = ResultType::kInteger,
                      .depends_on_event_order = true,
                      .is_rolling_only = true,
                      .create_evaluator = create_rolling_rank_evaluator},
    MeasureDefinition{.name = "lag",
                      .signature = "lag(x [, n])",
                      .input_types = kValueInput,
                      .result_type = ResultType::kInputValue,
                      .required_context = EventContext::kEarlierEvents,
                      .depends_on_event_order = true,
                      .is_rolling_only = true,
                      .max_parameter_count = 1,
                      .parse_parameters = parse_lag_row_count,
                      .create_evaluator = make_evaluator<LagEvaluator>},
};

}  // namespace

std::span<const MeasureDefinition> get_signal_measures() { return kSignalMeasures; }

}  // namespace hopper
