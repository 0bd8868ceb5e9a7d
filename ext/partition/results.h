#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/measure.h"
#include "partition/layout.h"
#include "partition/snapshot.h"
#include "partition/source_projection.h"
#include "support/arena.h"
#include "support/buffer.h"

namespace hopper {

/// The results of one snapshot's groups that a join may ask for again.
class ResultCache {
 public:
  [[nodiscard]] const Value* find_result(std::uint32_t rank, std::size_t result_index) const;
  void add_result(std::uint32_t rank, std::size_t result_index, Value result);

  /// Smaller groups are computed again.
  std::size_t min_row_count = 64;

 private:
  using Key = std::uint64_t;

  boost::unordered_flat_map<Key, Value, boost::hash<Key>, std::equal_to<>,
                            BulkAllocator<std::pair<const Key, Value>>>
      results_;
  Arena bytes_;
};

/// The results of one group at a time, each computed when it is first read.
class GroupResults {
 public:
  GroupResults(const Layout& layout, const SourceProjection& projection,
               InterruptChecker& interrupt);

  void move_to_group(Snapshot& snapshot, ResultCache& cache, std::uint32_t rank) {
    snapshot_ = &snapshot;
    cache_ = &cache;
    rank_ = rank;
    ++generation_;
  }

  /// Results are counted field by field, and then operation by operation.
  Value get_result(std::size_t result_index) {
    if (results_[result_index].generation != generation_) compute_result(result_index);
    return results_[result_index].value.view();
  }

  /// All results as text.
  Value get_summary();

 private:
  /// A result is current if its generation is `generation_`.
  struct Result {
    OwnedValue value;
    std::uint64_t generation = 0;
  };

  /// The operations that share an evaluator. It serves each field in turn.
  struct Computation {
    std::optional<InputType> input_type;
    std::vector<std::size_t> operation_indexes;
    std::vector<MeasureCall> calls;
    std::unique_ptr<FrameEvaluator> evaluator;
  };

  /// Identifies the content of `cells_`.
  struct LoadedInput {
    std::uint64_t generation = 0;
    std::size_t field = 0;
    std::optional<InputType> type;

    bool operator==(const LoadedInput&) const = default;
  };

  void compute_result(std::size_t result_index);
  void load_input(std::size_t field, std::optional<InputType> type);
  void evaluate_cells(Computation& computation, std::size_t field);
  void accumulate_rows(const Computation& computation, std::size_t field);
  void store_result(std::size_t field, std::size_t operation_index, Value value);
  template <class Visit>
  void visit_field(std::size_t field, Visit visit);

  const Layout& layout_;
  const SourceProjection& projection_;
  InterruptChecker& interrupt_;
  std::vector<Computation> computations_;
  std::vector<std::size_t> computation_by_operation_;

  Snapshot* snapshot_ = nullptr;
  ResultCache* cache_ = nullptr;
  std::uint32_t rank_ = 0;
  std::uint64_t generation_ = 0;
  std::vector<Result> results_;
  std::string summary_;
  std::uint64_t summary_generation_ = 0;

  Snapshot::Rows rows_;
  LoadedInput loaded_input_;
  Buffer<double> cells_;
  bool has_rounded_cells_ = false;  // An INTEGER beyond 2^53 is not exact as a REAL.
  std::optional<ValueDictionary> dictionary_{std::in_place};
  std::vector<double> result_cells_;
  std::vector<std::string> result_blobs_;
  std::vector<ResultWriter> writers_;
};

}  // namespace hopper
