#include "measure/extremum_measures.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "events/key.h"
#include "measure/accumulator_adapters.h"
#include "measure/order_measures.h"
#include "measure/value_finder.h"
#include "support/buffer.h"

namespace hopper {
namespace {

/// The least value under `Less` of each frame, in amortised O(1).
///
/// The frame is split in two (van Herk, "A fast algorithm for local minimum and maximum filters",
/// 1992): the older part stores the extremum of each of its suffixes, and the newer part a running
/// one. Disjoint frames and frames with a fixed start have no older part, and so use no memory.
template <class Less>
class ExtremumEvaluator final : public FrameEvaluator {
 public:
  ExtremumEvaluator(std::span<const MeasureCall> /*calls*/, const EvaluatorContext& context)
      : interrupt_(*context.interrupt) {}

  void start_key(const MeasureInput& input) override {
    values_ = input.columns[0];
    finder_.reset(values_);
    restart_at(0);
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    double* cells = results[0].cells;
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      const Frame frame = batch.frames[row];
      const double result = find_extremum(frame);
      // At the identity, the frame's values are all that infinity, or there are none.
      cells[row] = result != kIdentity ? result : finder_.find_value(frame, interrupt_);
    }
    for (const ResultWriter& writer : results.subspan(1)) {
      std::copy_n(cells, batch.frames.size(), writer.cells);
    }
  }

 private:
  static constexpr double kIdentity = Less()(0, 1) ? kInfinity : -kInfinity;

  /// `extremum` if `x` is NaN.
  static double combine(double extremum, double x) { return Less()(x, extremum) ? x : extremum; }

  void restart_at(std::size_t index) {
    older_begin_ = index;
    newer_ = {index, index};
    newer_extremum_ = kIdentity;
  }

  double find_extremum(Frame frame) {
    if (frame.begin < older_begin_ || frame.end < newer_.end || frame.begin >= newer_.end) {
      restart_at(frame.begin);
    } else if (frame.begin > newer_.begin) {
      store_suffix_extrema(frame);
    }
    if (frame.end == newer_.end + 1) {
      newer_extremum_ = combine(newer_extremum_, values_[newer_.end++]);
    } else {
      extend_newer_part(frame.end);
    }
    if (frame.begin == newer_.begin) return newer_extremum_;
    return combine(newer_extremum_, suffix_extrema_[newer_.begin - 1 - frame.begin]);
  }

  [[gnu::noinline]] void extend_newer_part(std::size_t end) {
    interrupt_.for_each_slice(newer_.end, end, [&](std::size_t first, std::size_t last) {
      newer_extremum_ = scan_values(newer_extremum_, first, last);
      newer_.end = last;
    });
  }

  [[nodiscard]] double scan_values(double extremum, std::size_t first, std::size_t last) const {
    if (last - first >= 8) {
      // Independent lanes hide the latency of each comparison.
      std::array lanes{extremum, extremum, extremum, extremum};
      for (; first + lanes.size() <= last; first += lanes.size()) {
        for (std::size_t i = 0; i < lanes.size(); ++i) {
          lanes[i] = combine(lanes[i], values_[first + i]);
        }
      }
      extremum = std::ranges::min(lanes, Less());
    }
    for (; first < last; ++first) extremum = combine(extremum, values_[first]);
    return extremum;
  }

  [[gnu::noinline]] void store_suffix_extrema(Frame frame) {
    restart_at(frame.end);
    resize_for_overwrite(suffix_extrema_, frame.size());
    double extremum = kIdentity;
    interrupt_.for_each(0, frame.size(), [&](std::size_t offset) {
      suffix_extrema_[offset] = extremum = combine(extremum, values_[frame.end - 1 - offset]);
    });
    older_begin_ = frame.begin;
  }

  InterruptChecker& interrupt_;
  std::span<const double> values_;
  ValueFinder<FrameEnd::kFirst> finder_;
  std::size_t older_begin_ = 0;  // The older part ends at `newer_.begin`.
  Buffer<double> suffix_extrema_;
  Frame newer_;
  double newer_extremum_ = kIdentity;
};

/// The partial aggregate, serialized as one value: an INTEGER where that is exact.
template <class Less>
class RunningExtremum {
 public:
  static constexpr std::array kInputTypes{InputType::kNumber};

  template <Change kChange>
  void apply(Value x) {
    if (std::isnan(extremum_) || Less()(x.nearest_real(), extremum_)) extremum_ = x.nearest_real();
  }

  void clear() { extremum_ = kUndefined; }
  void merge(const RunningExtremum& other) { apply<Change::kAdd>(Value::real(other.extremum_)); }

  void serialize(std::string& bytes) const {
    append_value(bytes, canonicalize_key(Value::real(extremum_)));
  }

  void deserialize(ByteReader& reader) {
    const Value value = reader.value();
    reader.require(!value.has_bytes());
    extremum_ = value.nearest_real();
  }

  [[nodiscard]] double get_result(const MeasureCall& /*call*/) const { return extremum_; }

 private:
  double extremum_ = kUndefined;
};

template <class Less>
MeasureDefinition define_extremum(OrderStatistic statistic, MeasureDefinition definition) {
  definition = define_order_measure(statistic, definition);
  definition.create_evaluator = make_evaluator<ExtremumEvaluator<Less>>;
  definition.create_partial_aggregate =
      make_partial_aggregate<PartialAggregateAdapter<RunningExtremum<Less>>>;
  return definition;
}

}  // namespace

MeasureDefinition define_min(MeasureDefinition definition) {
  return define_extremum<std::less<>>(OrderStatistic::kMin, definition);
}

MeasureDefinition define_max(MeasureDefinition definition) {
  return define_extremum<std::greater<>>(OrderStatistic::kMax, definition);
}

}  // namespace hopper
