#include "partition/results.h"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "arguments/number.h"
#include "events/key.h"
#include "support/text.h"

namespace hopper {
namespace {

std::uint64_t make_cache_key(std::uint32_t rank, std::size_t result_index) {
  return std::uint64_t{result_index} << 32 | rank;
}

void append_result_text(std::string& text, Value result) {
  if (result.is_number()) {
    text += describe(result);
  } else if (result.is_text()) {
    text += result.bytes();
  } else if (result.has_bytes()) {
    text += absl::BytesToHexString({result.bytes().data(), result.bytes().size()});
  }
}

}  // namespace

const Value* ResultCache::find_result(std::uint32_t rank, std::size_t result_index) const {
  if (results_.empty()) return nullptr;
  const auto found = results_.find(make_cache_key(rank, result_index));
  return found != results_.end() ? &found->second : nullptr;
}

void ResultCache::add_result(std::uint32_t rank, std::size_t result_index, Value result) {
  if (result.has_bytes()) {
    char* copy = bytes_.allocate(result.bytes().size());
    result = Value::with_bytes(result.type(), {copy, std::ranges::copy(result.bytes(), copy).out});
  }
  results_.emplace(make_cache_key(rank, result_index), result);
}

GroupResults::GroupResults(const Layout& layout, const SourceProjection& projection,
                           InterruptChecker& interrupt)
    : layout_(layout),
      projection_(projection),
      interrupt_(interrupt),
      results_(layout.fields.size() * layout.request.operations.size()),
      result_cells_(layout.request.operations.size()) {
  for (const PartitionRequest::Operation& operation : layout.request.operations) {
    auto shared = std::ranges::find_if(computations_, [&](const Computation& computation) {
      return computation.input_type == operation.get_input_type() &&
             computation.calls[0].definition->create_evaluator ==
                 operation.call.definition->create_evaluator;
    });
    if (shared == computations_.end()) shared = computations_.emplace(shared);
    shared->input_type = operation.get_input_type();
    shared->operation_indexes.push_back(computation_by_operation_.size());
    shared->calls.push_back(operation.call);
    computation_by_operation_.push_back(static_cast<std::size_t>(shared - computations_.begin()));
  }
  for (double& cell : result_cells_) writers_.push_back({&cell, &result_blobs_});
}

Value GroupResults::get_summary() {
  if (summary_generation_ != generation_) {
    summary_.clear();
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (i > 0) summary_ += layout_.request.separator;
      append_result_text(summary_, get_result(i));
    }
    summary_generation_ = generation_;
  }
  return Value::text(summary_);
}

void GroupResults::compute_result(std::size_t result_index) {
  if (const Value* cached = cache_->find_result(rank_, result_index)) {
    results_[result_index].value.assign(*cached);
    results_[result_index].generation = generation_;
    return;
  }
  const std::size_t operation_count = computation_by_operation_.size();
  const std::size_t field = result_index / operation_count;
  Computation& computation =
      computations_[computation_by_operation_[result_index % operation_count]];
  load_input(field, computation.input_type);
  if (has_rounded_cells_ && computation.input_type) return accumulate_rows(computation, field);
  evaluate_cells(computation, field);
}

template <class Visit>
void GroupResults::visit_field(std::size_t field, Visit visit) {
  const std::size_t position = projection_.get_position(layout_.fields[field]);
  for (rows_.start_group(*snapshot_, rank_); rows_.next();) {
    interrupt_.record_work(1);
    visit(rows_[position]);
  }
}

void GroupResults::load_input(std::size_t field, std::optional<InputType> type) {
  const LoadedInput input{generation_, field, type};
  // Without an input, only the number of cells counts.
  if (loaded_input_ == input || (!type && loaded_input_.generation == generation_)) return;
  loaded_input_ = {};
  cells_.clear();
  has_rounded_cells_ = false;
  if (dictionary_->size() > 0) dictionary_.emplace();
  const std::string_view name = layout_.source_columns[layout_.fields[field]].name;
  visit_field(field, [&](Value value) {
    double cell = kNullCell;
    if (type == InputType::kNumber) {
      const Value number = read_number(value, name);
      if (!number.is_null()) cell = number.nearest_real();
      if (number.is_integer() && std::abs(cell) >= 0x1p53) has_rounded_cells_ = true;
    } else if (type) {
      if (type == InputType::kDistinctValue) value = canonicalize_key(value);
      cell = dictionary_->pack(value, interrupt_).to_cell();
    }
    reserve_more(cells_, 1, interrupt_);
    cells_.push_back(cell);
  });
  loaded_input_ = input;
}

void GroupResults::evaluate_cells(Computation& computation, std::size_t field) {
  if (!computation.evaluator) {
    EvaluatorContext context;
    context.interrupt = &interrupt_;
    context.window_kind = WindowKind::kPartition;
    computation.evaluator =
        computation.calls[0].definition->create_evaluator(computation.calls, context);
  }
  MeasureInput input;
  input.columns[0] = cells_;
  input.dictionary = &*dictionary_;
  const Frame whole_group{0, cells_.size()};
  FrameBatch batch;
  batch.frames = {&whole_group, 1};
  result_blobs_.clear();
  computation.evaluator->start_key(input);
  computation.evaluator->evaluate_frames(batch,
                                         std::span(writers_).first(computation.calls.size()));
  for (std::size_t i = 0; i < computation.calls.size(); ++i) {
    const PackedValue cell(result_cells_[i]);
    store_result(field, computation.operation_indexes[i],
                 cell.has_tag(PackedValue::Tag::kResultBlob)
                     ? Value::blob(result_blobs_[static_cast<std::size_t>(cell.get_payload())])
                     : dictionary_->unpack(cell));
  }
}

/// Computes as the SQL aggregates do, which keep each INTEGER exact.
void GroupResults::accumulate_rows(const Computation& computation, std::size_t field) {
  std::unique_ptr<RowAccumulator> accumulator;
  for (std::size_t i = 0; i < computation.calls.size(); ++i) {
    const MeasureCall& call = computation.calls[i];
    if (i == 0 || call.definition->create_row_accumulator !=
                      computation.calls[i - 1].definition->create_row_accumulator) {
      accumulator = call.definition->create_row_accumulator(call, interrupt_);
      visit_field(field,
                  [&](Value value) { accumulator->add_row(std::array{read_number(value)}); });
    }
    const Value result = accumulator->get_result(call);
    const bool is_real = call.definition->result_type == ResultType::kReal;
    store_result(field, computation.operation_indexes[i],
                 is_real ? Value::real(result.nearest_real()) : result);
  }
}

void GroupResults::store_result(std::size_t field, std::size_t operation_index, Value value) {
  const std::size_t result_index = field * computation_by_operation_.size() + operation_index;
  results_[result_index].value.assign(value);
  results_[result_index].generation = generation_;
  if (cells_.size() >= cache_->min_row_count) cache_->add_result(rank_, result_index, value);
}

}  // namespace hopper
