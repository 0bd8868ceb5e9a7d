// estimate_percentile(sketch, percent) and estimate_distinct(sketch).

#include <array>
#include <optional>

#include "arguments/number.h"
#include "functions/registry.h"
#include "measure/distinct_sketch.h"
#include "measure/measure.h"
#include "measure/percentile_sketch.h"
#include "measure/sketch_format.h"

namespace hopper {
namespace {

/// Nothing for NULL and empty text.
std::optional<ByteReader> read_payload_of_kind(Value sketch, SketchKind expected_kind) {
  if (is_missing(sketch)) return std::nullopt;
  const SketchPayload payload = read_sketch_payload(sketch);
  if (payload.kind != expected_kind) {
    fail("the sketch is a {}; read it with {}, or pass a {}",
         get_sketch_function_name(payload.kind),
         payload.kind == SketchKind::kPercentile ? "estimate_percentile(sketch, percent)"
                                                 : "estimate_distinct(sketch)",
         get_sketch_function_name(expected_kind));
  }
  return payload.reader;
}

struct EstimatePercentile {
  Value operator()(Arguments arguments, sqlite3_context* /*context*/) const {
    const double percent = read_number(arguments[1], "percent").nearest_real();
    if (!(percent >= 0 && percent <= 100)) {
      fail("percent {} is out of range; use a number from 0 to 100", describe(arguments[1]));
    }
    const auto payload = read_payload_of_kind(arguments[0], SketchKind::kPercentile);
    if (!payload) return {};
    return Value::real(PercentileSketch::estimate_quantile(*payload, percent / 100));
  }
};

struct EstimateDistinct {
  Value operator()(Arguments arguments, sqlite3_context* /*context*/) const {
    const auto payload = read_payload_of_kind(arguments[0], SketchKind::kDistinct);
    return payload ? Value::integer(DistinctSketch::estimate_count(*payload)) : Value();
  }
};

constexpr auto kSketchFunctions = [] {
  std::array functions{scalar<EstimatePercentile>("estimate_percentile", 2),
                       scalar<EstimateDistinct>("estimate_distinct", 1)};
  functions[0].signature = "estimate_percentile(sketch, percent)";
  functions[1].signature = "estimate_distinct(sketch)";
  return functions;
}();

}  // namespace

std::span<const Function> get_sketch_functions() { return kSketchFunctions; }

}  // namespace hopper
