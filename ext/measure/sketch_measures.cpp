// percentile_sketch(x), distinct_sketch(x) and merge_sketches(sketch).

#include <array>
#include <optional>
#include <string>

#include "measure/accumulator_adapters.h"
#include "measure/distinct_sketch.h"
#include "measure/percentile_sketch.h"
#include "measure/registry.h"
#include "measure/sketch_evaluator.h"
#include "measure/sketch_format.h"

namespace hopper {
namespace {

/// No values, or a sketch of either kind.
class AnySketch {
 public:
  void merge_encoded(Value sketch) {
    const SketchPayload payload = read_sketch_payload(sketch);
    require_kind(payload.kind);
    if (payload.kind == SketchKind::kPercentile) {
      percentiles_.merge_payload(payload.reader);
    } else {
      distinct_values_.merge_payload(payload.reader);
    }
  }

  void merge(const AnySketch& other) {
    if (!other.percentiles_.empty()) require_kind(SketchKind::kPercentile);
    if (!other.distinct_values_.empty()) require_kind(SketchKind::kDistinct);
    percentiles_.merge(other.percentiles_);
    distinct_values_.merge(other.distinct_values_);
  }

  void clear() {
    percentiles_.clear();
    distinct_values_.clear();
  }

  Value get_result(const MeasureCall& /*call*/) { return encode(result_); }

  void serialize(std::string& bytes) const {
    std::string sketch;
    append_value(bytes, encode(sketch));
  }

 protected:
  /// Corrupt bytes, and a sketch that is not of `expected_kind`, are `reader`'s error.
  void deserialize_kind(ByteReader& reader, std::optional<SketchKind> expected_kind) {
    clear();
    const Value sketch = reader.value();
    if (sketch.is_null()) return;
    try {
      merge_encoded(sketch);
      if (expected_kind) require_kind(*expected_kind);
    } catch (const Error&) {
      reader.require(false);
    }
  }

  PercentileSketch& get_percentile_sketch() { return percentiles_; }
  DistinctSketch& get_distinct_sketch() { return distinct_values_; }

 private:
  void require_kind(SketchKind kind) const {
    if (kind == SketchKind::kPercentile ? distinct_values_.empty() : percentiles_.empty()) return;
    fail("a percentile_sketch cannot be merged with a distinct_sketch; merge each kind separately");
  }

  Value encode(std::string& bytes) const {
    if (percentiles_.empty() && distinct_values_.empty()) return {};
    if (distinct_values_.empty()) {
      percentiles_.encode(bytes);
    } else {
      distinct_values_.encode(bytes);
    }
    return Value::blob(bytes);
  }

  PercentileSketch percentiles_;
  DistinctSketch distinct_values_;
  std::string result_;
};

class PercentileSketchAccumulator : public AnySketch {
 public:
  static constexpr std::array kInputTypes{InputType::kNumber};

  template <Change kChange>
  void apply(Value x) {
    if (x.is_null()) return;
    if constexpr (kChange == Change::kAdd) {
      get_percentile_sketch().add_value(x.nearest_real());
    } else {
      get_percentile_sketch().remove_value(x.nearest_real());
    }
  }

  void deserialize(ByteReader& reader) { deserialize_kind(reader, SketchKind::kPercentile); }
};

class DistinctSketchAccumulator : public AnySketch {
 public:
  static constexpr std::array kInputTypes{InputType::kValue};
  static constexpr bool kIsAppendOnly = true;
  static constexpr std::size_t kMinBlockSize = 256;

  void add_value(Value value) {
    if (!is_missing(value)) get_distinct_sketch().add_value(value);
  }

  template <Change>
  void apply(Value value) {
    add_value(value);
  }

  void deserialize(ByteReader& reader) { deserialize_kind(reader, SketchKind::kDistinct); }
};

class MergedSketchAccumulator : public AnySketch {
 public:
  static constexpr std::array kInputTypes{InputType::kValue};
  static constexpr bool kIsAppendOnly = true;
  static constexpr std::size_t kMinBlockSize = 4;

  void add_value(Value sketch) {
    if (!is_missing(sketch)) merge_encoded(sketch);
  }

  template <Change>
  void apply(Value sketch) {
    add_value(sketch);
  }

  void deserialize(ByteReader& reader) { deserialize_kind(reader, std::nullopt); }
};

template <class Accumulator, class Evaluator = SketchEvaluator<Accumulator>>
constexpr MeasureDefinition define_sketch(std::string_view name, std::string_view signature) {
  return define_measure<Accumulator, Evaluator>({.name = name,
                                                 .signature = signature,
                                                 .input_types = {},
                                                 .result_type = ResultType::kBlob,
                                                 .is_sql_function = true});
}

constexpr std::array kSketchMeasures{
    define_sketch<PercentileSketchAccumulator, AccumulatorEvaluator<PercentileSketchAccumulator>>(
        "percentile_sketch", "percentile_sketch(x)"),
    define_sketch<DistinctSketchAccumulator>("distinct_sketch", "distinct_sketch(x)"),
    define_sketch<MergedSketchAccumulator>("merge_sketches", "merge_sketches(sketch)"),
};

}  // namespace

std::span<const MeasureDefinition> get_sketch_measures() { return kSketchMeasures; }

}  // namespace hopper
