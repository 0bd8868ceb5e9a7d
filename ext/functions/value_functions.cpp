// The functions that select one of a frame's values, of any type, skipping NULL and empty text:
// first(x, time), last(x, time) and locf(x) OVER (ORDER BY …).

#include <array>
#include <optional>

#include "arguments/times.h"
#include "functions/registry.h"
#include "measure/measure.h"
#include "measure/min_key_queue.h"
#include "measure/value_finder.h"
#include "time/axis.h"

namespace hopper {
namespace {

// Rows leave a frame oldest first, so the last value stays for as long as any does.
class CarriedValue {
 public:
  void add(Arguments arguments) {
    const Value x = arguments[0];
    if (is_missing(x)) return;
    last_value_.assign(x);
    ++value_count_;
  }

  void remove(Arguments arguments) { value_count_ -= is_missing(arguments[0]) ? 0 : 1; }

  void write_result(sqlite3_context* context) {
    set_result(context, value_count_ > 0 ? last_value_.view() : Value());
  }

 private:
  OwnedValue last_value_;
  std::int64_t value_count_ = 0;
};

/// The value with the earliest or latest time. Rows of one time count in their input order.
template <FrameEnd kEnd>
class ValueByTime {
 public:
  explicit ValueByTime(sqlite3* db) : interrupt_(make_interrupt_checker(db)) {}

  void add(Arguments arguments) { apply_row<&MinKeyQueue::add_row>(arguments); }
  void remove(Arguments arguments) { apply_row<&MinKeyQueue::remove_row>(arguments); }
  void write_result(sqlite3_context* context) { set_result(context, rows_.get_selected_value()); }

 private:
  template <auto kApply>
  void apply_row(Arguments arguments) {
    const std::optional<RawTime> time = read_time(arguments[1]);
    if (!time) return;
    if (!axis_) axis_.emplace(TimeSettings{}, time->is_text());
    if (time->is_text() != axis_->is_text()) fail_mixed_times(*time);
    const Ticks ticks = axis_->read(*time);
    const Value x = arguments[0];
    if (!is_missing(x)) (rows_.*kApply)(kEnd == FrameEnd::kFirst ? ticks : -ticks, x);
  }

  InterruptChecker interrupt_;
  std::optional<Axis> axis_;
  MinKeyQueue rows_{kEnd == FrameEnd::kFirst ? TieBreak::kOldestRow : TieBreak::kNewestRow,
                    interrupt_};
};

template <class State>
constexpr Function define_function(const char* name, int arity, std::string_view signature) {
  Function function = window_function<State, &State::write_result>(name, arity);
  function.signature = signature;
  return function;
}

constexpr std::array kFunctions{
    define_function<ValueByTime<FrameEnd::kFirst>>("first", 2, "first(x, time)"),
    define_function<ValueByTime<FrameEnd::kLast>>("last", 2, "last(x, time)"),
    define_function<CarriedValue>("locf", 1, "locf(x)"),
};

}  // namespace

std::span<const Function> get_value_functions() { return kFunctions; }

}  // namespace hopper
