#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "stream/partial_set.h"
#include "stream/record.h"

namespace hopper {

/// The scratch space that the `SliceSeries` of one stream share.
struct SliceWorkspace {
  /// Both outlive this.
  SliceWorkspace(const StreamDefinition& stream_definition, InterruptChecker& interrupt_checker);

  const StreamDefinition& definition;
  InterruptChecker& interrupt;
  PartialSet total;
  PartialSet decoded;
  std::vector<Value> inputs;
  std::vector<Value> operands;
  std::string bytes;
};

/// The partial aggregates of one key, one set for each slice of time that has events.
///
/// Windows of many slices slide by the two-stack method (Tangwongsan, Hirzel and Schneider, 2017):
/// each older slice stores the merge of itself and its successors up to a pivot, and the newer ones
/// are merged into a running set. A window then costs O(1) merges, amortised.
class SliceSeries {
 public:
  /// `workspace` outlives the series.
  explicit SliceSeries(SliceWorkspace& workspace) : workspace_(&workspace) {}

  [[nodiscard]] std::size_t size() const { return slices_.size(); }
  [[nodiscard]] bool has_slice(Ticks start) const {
    return start == newest_start_ || slices_.contains(start);
  }

  /// `operands` are those of `event`.
  void add_event(Ticks slice_start, const Record& event, std::span<const Value> operands);
  /// An error if the slice exists, or for corrupt bytes.
  void add_partial(Ticks slice_start, const Record& partial);

  /// The start of the first slice.
  [[nodiscard]] std::optional<Ticks> get_first_time() const;
  [[nodiscard]] std::size_t count_before(Ticks time) const;

  /// Removes the slices that start before `time`, and returns the newest time of their events.
  std::optional<Ticks> expire_before(Ticks time);

  /// The results over the slices that start before `end`. Their bytes are in the workspace.
  void evaluate_before(Ticks end, std::span<Value> results);

  /// Calls `visit(time, bytes)` with a time in each slice and its serialized partial aggregates.
  void serialize_slices(const std::function<void(Ticks, std::string_view)>& visit);

 private:
  /// A `PartialSet` takes kilobytes, so only a slice that is receiving many events has one. Any
  /// other is `serialized`, followed by the few `pending_events`.
  struct SliceState {
    Ticks event_time = 0;  ///< Of any one of its events.
    std::unique_ptr<PartialSet> partials;
    std::string serialized;
    std::string pending_events;  ///< Each is its time after the slice's start, and its inputs.
    std::string suffix;          ///< Before the pivot: this slice through the pivot, serialized.
  };
  using Slices = std::map<Ticks, SliceState>;

  struct Stacks {
    PartialSet newer;  ///< Of the slices from `pivot` up to `end`.
    Ticks pivot;
    Ticks end;
  };

  SliceState& get_or_add_slice(Ticks start, Ticks event_time);
  void merge_slice(const Slices::value_type& slice, PartialSet& target);
  void compact_slice(SliceState& slice);
  [[nodiscard]] bool has_many_slices_before(Ticks end) const;
  void create_stacks(Ticks end);

  SliceWorkspace* workspace_;
  Slices slices_;
  Ticks newest_start_ = -kFarFuture;
  SliceState* newest_slice_ = nullptr;
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace hopper
