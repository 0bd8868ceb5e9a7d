// Both sliding forms keep a monotonic queue: the rows of the frame that no later row beats. Its
// front is the result. Each row enters and leaves once, so a change is amortised O(1).

#include "measure/arg_extremum.h"

#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "events/key.h"
#include "numeric/undefined.h"
#include "support/buffer.h"
#include "support/byte_writer.h"

namespace hopper {
namespace {

template <Extremum kExtremum>
bool is_more_extreme(double a, double b) {
  return kExtremum == Extremum::kMinimum ? a < b : a > b;
}

/// Compares INTEGERs beyond 2^53 exactly.
template <Extremum kExtremum>
bool is_more_extreme(Value a, Value b) {
  const double nearest_a = a.nearest_real();
  const double nearest_b = b.nearest_real();
  if (nearest_a != nearest_b) return is_more_extreme<kExtremum>(nearest_a, nearest_b);
  return kExtremum == Extremum::kMinimum ? std::is_lt(compare_keys(a, b))
                                         : std::is_gt(compare_keys(a, b));
}

template <Extremum kExtremum>
class ArgExtremumEvaluator final : public FrameEvaluator {
 public:
  explicit ArgExtremumEvaluator(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  void start_key(const MeasureInput& input) override {
    input_ = input;
    // The pages of the queue are touched only as far as it is used.
    resize_for_overwrite(queue_, input.columns[1].size());
    restart_at(0);
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      move_to_frame(batch.frames[row]);
      const double result = front_ == back_ ? kNullCell : input_.columns[0][queue_[front_]];
      for (const ResultWriter& writer : results) writer.cells[row] = result;
    }
  }

 private:
  void restart_at(std::size_t event) {
    frame_ = {event, event};
    front_ = back_ = 0;
  }

  void move_to_frame(Frame next) {
    if (next.begin < frame_.begin || next.end < frame_.end || next.begin >= frame_.end) {
      restart_at(next.begin);
    }
    while (front_ < back_ && queue_[front_] < next.begin) ++front_;
    frame_.begin = next.begin;
    interrupt_.for_each_slice(frame_.end, next.end,
                              [&](std::size_t first, std::size_t last) { append(first, last); });
  }

  void append(std::size_t first, std::size_t last) {
    const double* values = input_.columns[1].data();
    // Branchless: scanned backwards, a row is a candidate if no later row beats it.
    std::size_t* const end = queue_.data() + back_ + (last - first);
    std::size_t* candidates = end;
    double extremum = kExtremum == Extremum::kMinimum ? kInfinity : -kInfinity;
    for (std::size_t event = last; event-- > first;) {
      const double value = values[event];
      candidates[-1] = event;
      const bool is_candidate =
          kExtremum == Extremum::kMinimum ? value <= extremum : value >= extremum;
      candidates -= is_candidate ? 1 : 0;
      extremum = is_more_extreme<kExtremum>(value, extremum) ? value : extremum;
    }
    while (front_ < back_ && is_more_extreme<kExtremum>(extremum, values[queue_[back_ - 1]])) {
      --back_;
    }
    for (; candidates < end; ++candidates) queue_[back_++] = *candidates;
    frame_.end = last;
  }

  InterruptChecker& interrupt_;
  MeasureInput input_;
  Frame frame_;
  Buffer<std::size_t> queue_;  // Event indexes, in [front_, back_).
  std::size_t front_ = 0;
  std::size_t back_ = 0;
};

/// A plain aggregate cannot know that no row will be removed, and its queue holds every row of
/// sorted input. The rows are therefore stored encoded, in one buffer.
template <Extremum kExtremum>
class ArgExtremumAccumulator final : public RowAccumulator {
 public:
  void add_row(std::span<const Value> inputs) override {
    const Value y = inputs[1];
    if (y.is_null()) return;
    while (front_ < offsets_.size() &&
           is_more_extreme<kExtremum>(y, read_row(offsets_.back()).value())) {
      encoded_rows_.resize(offsets_.back());
      offsets_.pop_back();
    }
    offsets_.push_back(encoded_rows_.size());
    for (const Value field : {y, Value::integer(added_count_++), inputs[0]}) {
      const std::size_t start = encoded_rows_.size();
      encoded_rows_.resize(start + get_encoded_size(field));
      put_value(&encoded_rows_[start], field);
    }
  }

  void remove_row(std::span<const Value> inputs) override {
    const Value y = inputs[1];
    if (y.is_null()) return;
    if (front_ == offsets_.size()) fail_unbalanced_frame();
    // The oldest row is either the front, or beaten by it. No other row can be removed.
    ByteReader front = read_row(offsets_[front_]);
    const Value front_y = front.value();
    if (front.value().as_integer() != removed_count_++) {
      if (!is_more_extreme<kExtremum>(front_y, y)) fail_unbalanced_frame();
      return;
    }
    if (front_y != y || front.value() != inputs[0]) fail_unbalanced_frame();
    ++front_;
    discard_removed_rows();
  }

  Value get_result(const MeasureCall& /*call*/) override {
    if (front_ == offsets_.size()) return {};
    ByteReader front = read_row(offsets_[front_]);
    front.value();
    front.value();
    return front.value();
  }

 private:
  [[nodiscard]] ByteReader read_row(std::size_t offset) const {
    return {std::string_view(encoded_rows_).substr(offset), "corrupt row queue"};
  }

  /// Moves the queue to the start of its buffers once half of the bytes are removed rows.
  void discard_removed_rows() {
    const std::size_t removed_size =
        front_ < offsets_.size() ? offsets_[front_] : encoded_rows_.size();
    if (2 * removed_size < encoded_rows_.size()) return;
    encoded_rows_.erase(encoded_rows_.begin(),
                        encoded_rows_.begin() + static_cast<std::ptrdiff_t>(removed_size));
    offsets_.erase(offsets_.begin(), offsets_.begin() + static_cast<std::ptrdiff_t>(front_));
    for (std::size_t& offset : offsets_) offset -= removed_size;
    front_ = 0;
  }

  Buffer<char> encoded_rows_;    // For each row: y, its sequence number, and x.
  Buffer<std::size_t> offsets_;  // Of each row in `encoded_rows_`.
  std::size_t front_ = 0;        // The rows before this index have been removed.
  std::int64_t added_count_ = 0;
  std::int64_t removed_count_ = 0;
};

template <Extremum kExtremum>
class ArgExtremumPartial final : public PartialAggregate {
 public:
  void add_event(Ticks time, std::span<const Value> inputs) override {
    consider_row(time, inputs[0], inputs[1].nearest_real());
  }

  void merge(const PartialAggregate& other) override {
    const auto& source = static_cast<const ArgExtremumPartial&>(other);
    consider_row(source.time_, source.x_.view(), source.y_);
  }

  void clear() override { y_ = kUndefined; }

  /// y as a value, NULL if there is no row; otherwise also the time as a signed varint, and x.
  void serialize(std::string& bytes) const override {
    append_value(bytes, Value::real(y_));
    if (std::isnan(y_)) return;
    append_signed_varint(bytes, time_);
    append_value(bytes, x_.view());
  }

  void deserialize(ByteReader& reader) override {
    const Value y = reader.value();
    reader.require(y.is_null() || y.is_real());
    y_ = y.nearest_real();
    if (y.is_null()) return;
    time_ = reader.signed_varint();
    x_.assign(reader.value());
  }

  Value get_result() override { return std::isnan(y_) ? Value() : x_.view(); }

 private:
  void consider_row(Ticks time, Value x, double y) {
    if (std::isnan(y)) return;
    if (std::isnan(y_) || is_more_extreme<kExtremum>(y, y_) || (y == y_ && time < time_)) {
      x_.assign(x);
      y_ = y;
      time_ = time;
    }
  }

  Ticks time_ = 0;
  double y_ = kUndefined;
  OwnedValue x_;
};

}  // namespace

template <Extremum kExtremum>
std::unique_ptr<FrameEvaluator> ArgExtremumFactories<kExtremum>::create_evaluator(
    std::span<const MeasureCall> /*calls*/, const EvaluatorContext& context) {
  return std::make_unique<ArgExtremumEvaluator<kExtremum>>(*context.interrupt);
}

template <Extremum kExtremum>
std::unique_ptr<RowAccumulator> ArgExtremumFactories<kExtremum>::create_row_accumulator(
    const MeasureCall& /*call*/, InterruptChecker& /*interrupt*/) {
  return std::make_unique<ArgExtremumAccumulator<kExtremum>>();
}

template <Extremum kExtremum>
std::unique_ptr<PartialAggregate> ArgExtremumFactories<kExtremum>::create_partial_aggregate(
    const MeasureCall& /*call*/) {
  return std::make_unique<ArgExtremumPartial<kExtremum>>();
}

template struct ArgExtremumFactories<Extremum::kMinimum>;
template struct ArgExtremumFactories<Extremum::kMaximum>;

}  // namespace hopper
