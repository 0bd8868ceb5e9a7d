#include "measure/order_measures.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "arguments/number.h"
#include "measure/accumulator_adapters.h"
#include "measure/mad_tracker.h"
#include "measure/rank_tracker.h"
#include "measure/value_queue.h"
#include "numeric/quantile.h"

namespace hopper {
namespace {

/// The same tolerance as SQLite's built-in percentile functions have.
constexpr double kFractionTolerance = 0.001;

/// Parses a number from 0 to `kMaximum` into a fraction.
template <int kMaximum>
MeasureParameters parse_fraction(std::span<const Value> parameters) {
  constexpr std::string_view kName = kMaximum == 1 ? "fraction" : "percent";
  const double number = read_number(parameters[0], kName).nearest_real();
  if (!(number >= 0 && number <= kMaximum)) {
    fail("{} {} is out of range; give a number from 0 to {}", kName, describe(Value::real(number)),
         kMaximum);
  }
  return {.number = number / kMaximum, .duration = {}};
}

/// A `RankTracker` for each quantile that has been read.
class QuantileTrackers {
 public:
  void add(double x) {
    for (Entry& entry : entries_) entry.tracker.add(x);
  }

  void remove(double x) {
    for (Entry& entry : entries_) entry.tracker.remove(x);
  }

  RankTracker& get_tracker(double fraction) {
    for (Entry& entry : entries_) {
      if (entry.fraction == fraction) return entry.tracker;
    }
    return entries_.emplace_back(fraction).tracker;
  }

 private:
  struct Entry {
    explicit Entry(double fraction) : fraction(fraction) {}

    double fraction;
    RankTracker tracker;
  };

  boost::container::small_vector<Entry, 1> entries_;
};

/// A frame's values, and a tracker that is notified of each change.
template <class Tracker>
class OrderAccumulator {
 public:
  explicit OrderAccumulator(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  static constexpr std::array kInputTypes{InputType::kNumber};

  template <Change kChange>
  void apply(Value x) {
    if (x.is_null()) return;
    const double number = x.nearest_real();
    if constexpr (kChange == Change::kAdd) {
      frame_.reserve(1, interrupt_);
      frame_.push(number);
      tracker_.add(number);
    } else {
      frame_.remove(number);
      tracker_.remove(number);
    }
  }

  void add_numbers(std::span<const double> numbers) {
    frame_.reserve(numbers.size(), interrupt_);
    std::ranges::copy(numbers, frame_.append_uninitialized(numbers.size()));
    for (const double x : numbers) tracker_.add(x);
  }

  double get_result(const MeasureCall& call) {
    const std::span<const double> values = frame_.get_values();
    if constexpr (std::is_same_v<Tracker, MadTracker>) {
      return tracker_.compute(values, interrupt_);
    } else {
      const Quantile quantile = get_quantile(call);
      RankTracker& tracker = tracker_.get_tracker(quantile.fraction);
      return quantile.compute(values.size(), [&](std::size_t rank) {
        return tracker.get_value(rank, values, interrupt_);
      });
    }
  }

 private:
  InterruptChecker& interrupt_;
  ValueQueue frame_;
  Tracker tracker_;
};

}  // namespace

MeasureDefinition define_order_measure(OrderStatistic statistic, MeasureDefinition definition) {
  using enum OrderStatistic;
  definition.variant = std::to_underlying(statistic);
  definition.input_types = OrderAccumulator<QuantileTrackers>::kInputTypes;
  definition.create_evaluator = create_order_evaluator;
  definition.create_row_accumulator =
      statistic == kMad
          ? make_row_accumulator<RowAccumulatorAdapter<OrderAccumulator<MadTracker>>>
          : make_row_accumulator<RowAccumulatorAdapter<OrderAccumulator<QuantileTrackers>>>;
  if (statistic == kPercentile || statistic == kPercentileCont || statistic == kPercentileDisc) {
    definition.min_parameter_count = definition.max_parameter_count = 1;
    definition.parse_parameters =
        statistic == kPercentile ? parse_fraction<100> : parse_fraction<1>;
    definition.parameter_tolerance = kFractionTolerance;
  }
  return definition;
}

}  // namespace hopper
