// The first start of a call computes only the rows that its conditions select, a batch at a time.
// A repeated start, as on the inner side of a join, computes all rows once and looks them up.

#include "query/report_cursor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "executor/executor.h"
#include "query/adjacent_readings.h"
#include "query/call_finder.h"
#include "query/row_identity.h"
#include "query/scan_conditions.h"
#include "sqlite/resource_limits.h"

namespace hopper {
namespace {

using enum ReportColumn::Role;

// `colUsed` has one bit for this column and all after it. Those are computed once they are read.
constexpr std::size_t kFirstUntrackedColumn = 63;
constexpr std::size_t kMaxRestartCount = 4;

class ReportCursor final : public Cursor {
 public:
  explicit ReportCursor(ReportTable& table)
      : table_(table),
        layout_(table.get_layout()),
        interrupt_(table.get_interrupt_checker()),
        call_finder_(table),
        conditions_(layout_, table.get_execution_cache().get_statement_analyzer()),
        executor_(interrupt_) {}

  void start_scan(int plan_index, const char* /*plan_text*/, Arguments arguments) override {
    executor_.stop();
    const QueryPlan& plan = table_.get_plan(plan_index);
    if (plan.is_missing_arguments) layout_.arguments.fail_missing_argument();
    if (&plan != plan_) {
      std::shared_ptr<const ColumnSelection>& selection = table_.get_plan_selection(plan_index);
      if (!selection) selection = create_planned_selection(plan);
      select_columns(selection);
      plan_ = &plan;
    }
    select_call(arguments.first(plan.argument_count));
    conditions_.bind(plan, arguments, call_->plan->get_axis(), call_->has_times);
    const bool is_narrow = conditions_.get_bounds().get_filter() != BoundFilter{} ||
                           std::ranges::any_of(plan.equalities, [](const ColumnEquality& equality) {
                             return equality.key_column.has_value();
                           });
    uses_stored_results_ =
        call_->start_count++ > 0 &&
        !(is_narrow && call_->stored_results.empty() && provider_->prefers_narrow_requests());
    open_rows();
  }

  bool next() override {
    if (++row_ < unchecked_row_end_) return true;
    return stored_ != nullptr ? move_to_stored_row() : move_to_computed_row();
  }

  void write_column(sqlite3_context* context, std::size_t index) override {
    if (const std::uint32_t column = batch_columns_[index];
        column != ColumnSelection::kNotComputed) {
      const double cell = batch_->columns[column][row_];
      if (!std::isnan(cell)) return sqlite3_result_double(context, cell);
    }
    write_any_column(context, index);
  }

  Value get_column(std::size_t index) override {
    if (const std::uint32_t column = batch_columns_[index];
        column != ColumnSelection::kNotComputed) {
      return read_result_cell(*batch_, column, row_, *dictionary_);
    }
    return get_uncomputed_column(index);
  }

  [[nodiscard]] std::int64_t get_rowid() const override {
    return compute_rowid(call_->hash, layout_.keys, *source_, batch_->rows[row_]);
  }

 private:
  [[gnu::noinline]] void write_any_column(sqlite3_context* context, std::size_t index) {
    set_result(context, get_column(index));
  }

  Value get_uncomputed_column(std::size_t index) {
    const ReportColumn& column = layout_.columns[index];
    const ResultBatch::Row& row = batch_->rows[row_];
    const Axis& axis = call_->plan->get_axis();
    switch (column.role) {
      case kKey:
        return source_->get_key_value(row.key, column.index);
      case kStart:
        return axis.write_bound(row.start, formatters_[0]);
      case kEnd:
        return axis.write_bound(row.end, formatters_[1]);
      case kTime:
        return call_->has_only_dates ? axis.write_date(row.start, formatters_[0])
                                     : axis.write(row.start, formatters_[0]);
      case kStartEpoch:
      case kEndEpoch: {
        const Window bounds = batch_->frame_windows.empty() ? Window{row.start, row.end}
                                                            : batch_->frame_windows[row_];
        const Ticks time = column.role == kStartEpoch ? bounds.start : bounds.end;
        return time == -kFarFuture ? Value() : axis.write_epoch(time);
      }
      case kArgument:
        return get_argument(column.index);
      case kCommand:
        return {};
      case kMeasure:
      case kInput:
        break;
    }
    restart_with_column(index);
    return read_result_cell(*batch_, batch_columns_[index], row_, *dictionary_);
  }

  [[nodiscard]] Value get_argument(std::size_t index) const {
    if (index < layout_.data_argument_count) return provider_->get_argument();
    const std::vector<OwnedValue>& arguments = call_->settings->arguments;
    index -= layout_.data_argument_count;
    if (index < arguments.size()) return arguments[index].view();
    // An UPDATE reads every column, before it is refused.
    if (plan_->used_columns != UINT64_MAX) layout_.arguments.fail_missing_argument();
    return {};
  }

  [[nodiscard]] std::shared_ptr<const ColumnSelection> create_planned_selection(
      const QueryPlan& plan) const {
    std::vector<bool> is_selected(layout_.columns.size());
    const auto is_used = [&plan](std::size_t column) {
      return (plan.used_columns >> std::min(column, kFirstUntrackedColumn) & 1) != 0;
    };
    // With all tracked columns, the query most likely is a SELECT *.
    const bool uses_all = plan.used_columns == UINT64_MAX;
    for (std::size_t i = 0; i < is_selected.size(); ++i) {
      const ReportColumn& column = layout_.columns[i];
      is_selected[i] =
          is_used(i) && (i < kFirstUntrackedColumn || uses_all || !column.is_computed());
    }
    for (const ColumnEquality& equality : plan.equalities) is_selected[equality.column] = true;
    return std::make_shared<const ColumnSelection>(layout_, std::move(is_selected));
  }

  void select_columns(std::shared_ptr<const ColumnSelection> selection) {
    executor_.reset();
    selection_ = std::move(selection);
  }

  void restart_with_column(std::size_t index) {
    std::vector<bool> is_selected = selection_->selected_columns;
    is_selected[index] = true;
    if (++restart_count_ >= kMaxRestartCount) {
      std::fill(is_selected.begin() + kFirstUntrackedColumn, is_selected.end(), true);
    }
    select_columns(std::make_shared<const ColumnSelection>(layout_, std::move(is_selected)));
    open_rows();
    for (std::int64_t i = 0; i < row_number; ++i) {
      if (!next()) fail("the source changed during the query; finish the query before writing");
    }
  }

  void select_call(Arguments arguments) {
    const std::shared_ptr<Call>& call = call_finder_.find_call(arguments, provider_);
    if (call == call_) return;
    // The executor refers to the plan in the settings.
    if (call_ && call_->settings != call->settings) executor_.reset();
    call_ = call;
  }

  void open_rows() {
    row_ = 0;
    unchecked_row_end_ = 0;
    stored_ = uses_stored_results_ ? &get_stored_results() : nullptr;
    if (stored_ != nullptr) {
      if (source_ != stored_->get_source()) source_ = stored_->get_source();
      stored_->find_rows(conditions_.hash_equalities(), conditions_.get_bounds().get_filter(),
                         plan_->is_order_consumed, matches_, interrupt_);
    } else {
      start_executor(true);
      computed_batch_.truncate(0);
      batch_ = &computed_batch_;
    }
    dictionary_ = &source_->get_dictionary();
    batch_columns_ = (stored_ != nullptr ? stored_->get_selection() : selection_)->batch_columns;
  }

  void start_executor(bool applies_conditions) {
    const WindowPlan& plan = *call_->plan;
    const Projection& projection = selection_->projection;
    const BoundFilter filter =
        applies_conditions ? conditions_.get_bounds().get_filter() : BoundFilter{};
    EventRequest request{.axis = &plan.get_axis(),
                         .input_indexes = projection.list_input_indexes(),
                         .times = projection.get_required_times(plan, filter),
                         .key_conditions = applies_conditions ? conditions_.list_key_conditions()
                                                              : std::vector<KeyCondition>(),
                         .needs_source_order = projection.depends_on_event_order(plan),
                         .needs_empty_keys = plan.keeps_empty_windows(),
                         .needs_time_extent = plan.needs_time_extent()};
    source_ = read_with_adjacent_readings(*provider_, std::move(request), projection,
                                          plan.get_typical_length(), interrupt_);
    executor_.start(
        {.computation = {&plan, &projection, call_->settings->parsed.get_max_gap(plan.get_axis())},
         .source = source_,
         .filter = filter,
         .is_key_selected = applies_conditions ? conditions_.make_key_filter(*source_) : nullptr,
         .max_worker_count = get_worker_thread_limit(table_.connection)});
  }

  StoredResults& get_stored_results() {
    for (const std::shared_ptr<StoredResults>& results : call_->stored_results) {
      const std::shared_ptr<const ColumnSelection>& selection = results->get_selection();
      if (selection == selection_) return *results;
      if (selection->selected_columns != selection_->selected_columns) continue;
      executor_.reset();
      selection_ = selection;
      return *results;
    }
    start_executor(false);
    std::vector<ResultBatch> batches;
    for (ResultBatch batch; executor_.read_batch(batch);)
      batches.push_back(std::exchange(batch, {}));
    call_->provider = provider_;
    return *call_->stored_results.emplace_back(
        std::make_shared<StoredResults>(layout_, selection_, source_, std::move(batches)));
  }

  [[nodiscard]] bool is_row_selected() {
    for (const auto& [column, number] : conditions_.get_ambiguous_numbers()) {
      require_unambiguous_match(layout_.columns[column].declaration, get_column(column), number);
    }
    return conditions_.get_bounds().matches({batch_->rows[row_].start, batch_->rows[row_].end});
  }

  [[gnu::noinline]] bool move_to_computed_row() {
    for (;; ++row_) {
      if (row_ >= computed_batch_.size()) {
        if (!executor_.read_batch(computed_batch_)) return false;
        row_ = 0;
      }
      if (!conditions_.get_bounds().needs_row_checks() &&
          conditions_.get_ambiguous_numbers().empty()) {
        unchecked_row_end_ = computed_batch_.size();
        return true;
      }
      if (is_row_selected()) return true;
    }
  }

  [[gnu::noinline]] bool move_to_stored_row() {
    while (!matches_.entries.empty()) {
      const StoredResults::Entry& entry = matches_.entries.front();
      matches_.entries = matches_.entries.subspan(1);
      batch_ = &stored_->get_batch(entry.batch);
      row_ = entry.row;
      if (is_row_selected()) return true;
      interrupt_.record_work(1);
    }
    return false;
  }

  ReportTable& table_;
  const ReportLayout& layout_;
  InterruptChecker& interrupt_;
  CallFinder call_finder_;

  const QueryPlan* plan_ = nullptr;
  std::shared_ptr<const ColumnSelection> selection_;
  std::size_t restart_count_ = 0;
  std::shared_ptr<Call> call_;
  std::shared_ptr<EventProvider> provider_;
  ScanConditions conditions_;
  std::shared_ptr<EventSource> source_;

  bool uses_stored_results_ = false;
  StoredResults* stored_ = nullptr;
  StoredResults::Matches matches_;
  ResultBatch computed_batch_;

  const ResultBatch* batch_ = nullptr;
  const ValueDictionary* dictionary_ = nullptr;
  std::span<const std::uint32_t> batch_columns_;
  std::size_t row_ = 0;
  std::size_t unchecked_row_end_ = 0;  // The rows of the batch before it need no check.
  std::array<TimeFormatter, 2> formatters_;

  Executor executor_;  // Last, so that its workers end before what they read.
};

}  // namespace

std::unique_ptr<Cursor> make_report_cursor(ReportTable& table) {
  return std::make_unique<ReportCursor>(table);
}

}  // namespace hopper
