#include "measure/moment_measures.h"

#include "measure/accumulator_adapters.h"
#include "numeric/moments.h"

namespace hopper {
namespace {

class MomentAccumulator {
 public:
  static constexpr std::array kInputTypes{InputType::kNumber};

  template <Change kChange>
  void apply(Value x) {
    if (x.is_real()) moments_.apply<kChange>(x.as_real());
    if (x.is_integer()) moments_.apply<kChange>(x.as_integer());
  }

  void add_numbers(std::span<const double> numbers) { moments_.add_values(numbers); }
  void clear() { moments_.clear(); }
  void merge(const MomentAccumulator& other) { moments_.merge(other.moments_); }
  void serialize(std::string& bytes) const { moments_.serialize(bytes); }
  void deserialize(ByteReader& reader) { moments_.deserialize(reader); }

  double get_result(const MeasureCall& call) {
    return moments_.compute(get_moment_statistic(call));
  }

 private:
  Moments moments_;
};

/// The partial aggregate of `sum` and `avg`, which stores no squares.
class TotalAccumulator {
 public:
  static constexpr std::array kInputTypes{InputType::kNumber};

  template <Change kChange>
  void apply(Value x) {
    if (!x.is_null()) total_.apply<kChange>(x.nearest_real());
  }

  void clear() { total_.clear(); }
  void merge(const TotalAccumulator& other) { total_.merge(other.total_); }
  void serialize(std::string& bytes) const { total_.serialize(bytes); }
  void deserialize(ByteReader& reader) { total_.deserialize(reader); }

  double get_result(const MeasureCall& call) {
    return get_moment_statistic(call) == MomentStatistic::kSum ? total_.get_sum()
                                                               : total_.get_average();
  }

 private:
  Total total_;
};

}  // namespace

MeasureDefinition define_moment_measure(MomentStatistic statistic, MeasureDefinition definition) {
  definition = define_measure<MomentAccumulator>(definition);
  definition.create_evaluator = create_moment_evaluator;
  definition.variant = std::to_underlying(statistic);
  if (!needs_squares(statistic)) {
    definition.create_partial_aggregate =
        make_partial_aggregate<PartialAggregateAdapter<TotalAccumulator>>;
  }
  return definition;
}

}  // namespace hopper
