#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stream/stream_definition.h"
#include "stream/stream_state.h"

namespace hopper {

/// A `PartialAggregate` for each measure of a stream, over the same events.
class PartialSet {
 public:
  /// `definition` outlives the set.
  explicit PartialSet(const StreamDefinition& definition) : measures_(definition.measures) {
    partials_.reserve(measures_.size());
    for (const StreamMeasure& measure : measures_) {
      partials_.push_back(measure.call.definition->create_partial_aggregate(measure.call));
    }
  }

  void add_event(Ticks time, std::span<const Value> operands) {
    for (std::size_t i = 0; i < partials_.size(); ++i) {
      const StreamMeasure& measure = measures_[i];
      const std::size_t count = measure.get_operand_count();
      if (count == 2) {
        partials_[i]->add_event(time, std::array{operands[measure.operand_indexes[0]],
                                                 operands[measure.operand_indexes[1]]});
      } else {
        partials_[i]->add_event(time, operands.subspan(measure.operand_indexes[0], count));
      }
    }
  }

  void merge(const PartialSet& other) {
    for (std::size_t i = 0; i < partials_.size(); ++i) partials_[i]->merge(*other.partials_[i]);
  }

  void clear() {
    for (const auto& partial : partials_) partial->clear();
  }

  /// Replaces `bytes`.
  void serialize(std::string& bytes) const {
    bytes.clear();
    for (const auto& partial : partials_) partial->serialize(bytes);
  }

  /// Replaces the state. An error for corrupt bytes.
  void deserialize(std::string_view bytes) {
    ByteReader reader(bytes, kCorruptStreamMessage);
    for (const auto& partial : partials_) partial->deserialize(reader);
    reader.require(reader.done());
  }

  /// Their bytes are valid until the next call.
  void write_results(std::span<Value> results) {
    for (std::size_t i = 0; i < partials_.size(); ++i) results[i] = partials_[i]->get_result();
  }

 private:
  std::span<const StreamMeasure> measures_;
  std::vector<std::unique_ptr<PartialAggregate>> partials_;
};

}  // namespace hopper
