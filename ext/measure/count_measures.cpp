#include "measure/count_measures.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "events/key.h"
#include "measure/accumulator_adapters.h"
#include "measure/distinct_evaluator.h"
#include "numeric/total.h"
#include "support/buffer.h"

namespace hopper {
namespace {

class Counter {
 public:
  void clear() { count_ = 0; }
  void merge(const Counter& other) { count_ += other.count_; }
  void serialize(std::string& bytes) const { append_varint(bytes, count_); }
  void deserialize(ByteReader& reader) { count_ = deserialize_count(reader); }

  [[nodiscard]] Value get_result(const MeasureCall& /*call*/) const {
    return Value::integer(static_cast<std::int64_t>(count_));
  }

 protected:
  template <Change kChange>
  void apply_count(std::uint64_t count) {
    update_count<kChange>(count_, count);
  }

 private:
  std::uint64_t count_ = 0;
};

struct RowCounter : Counter {
  static constexpr std::array<InputType, 0> kInputTypes{};

  template <Change kChange>
  void apply() {
    apply_count<kChange>(1);
  }

  template <Change kChange>
  void apply_events(const MeasureInput& /*input*/, Frame events) {
    apply_count<kChange>(events.size());
  }
};

struct ValueCounter : Counter {
  static constexpr std::array kInputTypes{InputType::kPresence};

  template <Change kChange>
  void apply(Value x) {
    apply_count<kChange>(is_missing(x) ? 0 : 1);
  }

  template <Change kChange>
  void apply_events(const MeasureInput& input, Frame events) {
    std::uint64_t count = 0;
    for (const double cell : input.columns[0].subspan(events.begin, events.size())) {
      count += PackedValue(cell).is_missing() ? 0 : 1;
    }
    apply_count<kChange>(count);
  }
};

class RowCountEvaluator final : public FrameEvaluator {
 public:
  RowCountEvaluator(std::span<const MeasureCall> /*calls*/, const EvaluatorContext& /*context*/) {}

  void start_key(const MeasureInput& /*input*/) override {}

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (const ResultWriter& writer : results) {
      for (std::size_t row = 0; row < batch.frames.size(); ++row) {
        writer.set_count(row, batch.frames[row].size());
      }
    }
  }
};

class DistinctCounter {
 public:
  static constexpr std::array kInputTypes{InputType::kDistinctValue};

  template <Change kChange>
  void apply(Value x) {
    if (is_missing(x)) return;
    encoded_value_.clear();
    append_value(encoded_value_, canonicalize_key(x));
    const auto entry = counts_.try_emplace(encoded_value_).first;
    update_count<kChange>(entry->second);
    if (entry->second == 0) counts_.erase(entry);
  }

  [[nodiscard]] Value get_result(const MeasureCall& /*call*/) const {
    return Value::integer(static_cast<std::int64_t>(counts_.size()));
  }

 private:
  std::string encoded_value_;
  boost::unordered_flat_map<std::string, std::uint64_t, boost::hash<std::string>, std::equal_to<>,
                            BulkAllocator<std::pair<const std::string, std::uint64_t>>>
      counts_;
};

}  // namespace

MeasureDefinition define_row_count(MeasureDefinition definition) {
  definition.result_type = ResultType::kInteger;
  return define_measure<RowCounter, RowCountEvaluator>(definition);
}

MeasureDefinition define_value_count(MeasureDefinition definition) {
  definition.result_type = ResultType::kInteger;
  return define_measure<ValueCounter>(definition);
}

MeasureDefinition define_distinct_count(MeasureDefinition definition) {
  definition.result_type = ResultType::kInteger;
  return define_measure<DistinctCounter, DistinctEvaluator>(definition);
}

}  // namespace hopper
