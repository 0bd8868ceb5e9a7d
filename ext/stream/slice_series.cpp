#include "stream/slice_series.h"

#include <iterator>
#include <ranges>

namespace hopper {
namespace {

constexpr std::size_t kMaxPendingSize = 480;
// Up to this many slices are as fast to merge for each window.
constexpr std::size_t kMaxDirectSliceCount = 6;

void free_string(std::string& text) { std::string().swap(text); }

}  // namespace

SliceWorkspace::SliceWorkspace(const StreamDefinition& stream_definition,
                               InterruptChecker& interrupt_checker)
    : definition(stream_definition),
      interrupt(interrupt_checker),
      total(definition),
      decoded(definition),
      inputs(definition.inputs.size()),
      operands(definition.operands.size()) {}

SliceSeries::SliceState& SliceSeries::get_or_add_slice(Ticks start, Ticks event_time) {
  if (stacks_ && start < stacks_->end) stacks_.reset();  // A late event.
  if (start == newest_start_) return *newest_slice_;
  SliceState& slice = slices_.try_emplace(slices_.end(), start)->second;
  slice.event_time = event_time;
  if (start > newest_start_) {
    newest_start_ = start;
    newest_slice_ = &slice;
  }
  return slice;
}

void SliceSeries::add_event(Ticks slice_start, const Record& event,
                            std::span<const Value> operands) {
  SliceState& slice = get_or_add_slice(slice_start, event.time);
  if (!slice.partials) {
    if (slice.pending_events.size() + event.payload.size() < kMaxPendingSize) {
      std::array<char, kMaxVarintSize> offset{};
      const char* end = put_varint(offset.data(), static_cast<UInt128>(event.time - slice_start));
      slice.pending_events.append(std::string_view(offset.data(), end)).append(event.payload);
      return;
    }
    auto partials = std::make_unique<PartialSet>(workspace_->definition);
    merge_slice(*slices_.find(slice_start), *partials);
    slice.partials = std::move(partials);
    free_string(slice.serialized);
    free_string(slice.pending_events);
  }
  slice.partials->add_event(event.time, operands);
}

void SliceSeries::add_partial(Ticks slice_start, const Record& partial) {
  require_intact_stream(!has_slice(slice_start));
  workspace_->decoded.deserialize(partial.payload);
  get_or_add_slice(slice_start, partial.time).serialized = partial.payload;
}

void SliceSeries::merge_slice(const Slices::value_type& slice, PartialSet& target) {
  const auto& [start, state] = slice;
  SliceWorkspace& workspace = *workspace_;
  workspace.interrupt.record_work(16 + state.serialized.size() + state.pending_events.size() / 4);
  if (state.partials) return target.merge(*state.partials);
  if (!state.serialized.empty()) {
    workspace.decoded.deserialize(state.serialized);
    target.merge(workspace.decoded);
  }
  for (ByteReader reader(state.pending_events, kCorruptStreamMessage); !reader.done();) {
    const Ticks time = start + static_cast<Ticks>(reader.varint());
    for (Value& input : workspace.inputs) input = reader.value();
    workspace.definition.read_operands(workspace.inputs, workspace.operands);
    target.add_event(time, workspace.operands);
  }
}

void SliceSeries::compact_slice(SliceState& slice) {
  if (!slice.partials) return;
  slice.partials->serialize(workspace_->bytes);
  slice.serialized = workspace_->bytes;
  slice.partials.reset();
}

std::optional<Ticks> SliceSeries::get_first_time() const {
  return slices_.empty() ? std::nullopt : std::optional(slices_.begin()->second.event_time);
}

std::size_t SliceSeries::count_before(Ticks time) const {
  std::size_t count = 0;
  for (auto slice = slices_.begin(); slice != slices_.end() && slice->first < time; ++slice)
    ++count;
  return count;
}

std::optional<Ticks> SliceSeries::expire_before(Ticks time) {
  std::optional<Ticks> newest_time;
  for (auto slice = slices_.begin(); slice != slices_.end() && slice->first < time;) {
    newest_time = slice->second.event_time;
    if (stacks_ && slice->first >= stacks_->pivot) stacks_.reset();
    slice = slices_.erase(slice);
  }
  if (slices_.empty()) {
    newest_start_ = -kFarFuture;
    stacks_.reset();
  }
  return newest_time;
}

bool SliceSeries::has_many_slices_before(Ticks end) const {
  return slices_.size() > kMaxDirectSliceCount &&
         std::next(slices_.begin(), kMaxDirectSliceCount)->first < end;
}

void SliceSeries::create_stacks(Ticks end) {
  // The slices of a cumulative window all expire at once, so it needs no suffixes.
  const Ticks pivot =
      workspace_->definition.kind == StreamKind::kCumulative ? slices_.begin()->first : end;
  PartialSet& suffix = workspace_->total;
  suffix.clear();
  for (auto slice = slices_.lower_bound(pivot); slice != slices_.begin();) {
    merge_slice(*--slice, suffix);
    compact_slice(slice->second);
    suffix.serialize(workspace_->bytes);
    slice->second.suffix = workspace_->bytes;
    workspace_->interrupt.record_work(workspace_->bytes.size());
  }
  stacks_ = std::make_unique<Stacks>(PartialSet(workspace_->definition), pivot, pivot);
}

void SliceSeries::evaluate_before(Ticks end, std::span<Value> results) {
  PartialSet& total = workspace_->total;
  if (!stacks_ && has_many_slices_before(end)) create_stacks(end);
  auto slice = stacks_ ? slices_.lower_bound(stacks_->end) : slices_.begin();
  total.clear();
  for (; slice != slices_.end() && slice->first < end; ++slice) {
    merge_slice(*slice, stacks_ ? stacks_->newer : total);
    if (stacks_) compact_slice(slice->second);
  }
  if (stacks_) {
    stacks_->end = end;
    const auto& [first_start, first_slice] = *slices_.begin();
    if (first_start < stacks_->pivot) total.deserialize(first_slice.suffix);
    total.merge(stacks_->newer);
  }
  total.write_results(results);
}

void SliceSeries::serialize_slices(const std::function<void(Ticks, std::string_view)>& visit) {
  SliceWorkspace& workspace = *workspace_;
  for (auto& slice : slices_) {
    SliceState& state = slice.second;
    if (!state.pending_events.empty()) {
      workspace.total.clear();
      merge_slice(slice, workspace.total);
      workspace.total.serialize(workspace.bytes);
      state.serialized = workspace.bytes;
      free_string(state.pending_events);
    }
    if (state.partials) state.partials->serialize(workspace.bytes);
    const std::string_view bytes = state.partials ? workspace.bytes : state.serialized;
    workspace.interrupt.record_work(16 + bytes.size());
    visit(state.event_time, bytes);
  }
}

}  // namespace hopper
