// The measures of the registry as SQL aggregates and window functions.

#include <array>
#include <cmath>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arguments/number.h"
#include "functions/registry.h"
#include "measure/registry.h"
#include "numeric/exact_sum.h"
#include "support/error.h"

namespace hopper {
namespace {

/// The name of the last argument in a signature such as `percentile(x, percent)`.
std::string_view get_parameter_name(const MeasureDefinition& definition) {
  const std::string_view signature = definition.signature;
  const std::string_view last = signature.substr(signature.find_last_of(" (") + 1);
  const std::string_view name = last.substr(0, last.find_first_of("])"));
  return name.contains('\'') ? "parameter" : name;
}

/// The state of one group or partition. The arguments are the inputs and then the parameters.
class MeasureState {
 public:
  explicit MeasureState(sqlite3_context* context)
      : definition_(*static_cast<const MeasureDefinition*>(get_function_data(context))),
        db_(sqlite3_context_db_handle(context)) {
    if (definition_.max_parameter_count == 0) create_accumulator();
  }

  [[gnu::always_inline]] void add(Arguments arguments) {
    result_.reset();
    if (is_input_one_number_ && try_append_number(arguments)) return;
    add_row(arguments);
  }

  void remove(Arguments arguments) {
    result_.reset();
    if (accumulator_) apply_row(&RowAccumulator::remove_row, read_input(arguments, 0), arguments);
  }

  // SQLite requests a result for each row, also where the frame has not changed.
  void write_result(sqlite3_context* context) {
    flush_pending_numbers();
    if (!result_) result_ = accumulator_ ? accumulator_->get_result(call_) : Value();
    set_result(context, *result_);
  }

 private:
  [[gnu::always_inline]] bool try_append_number(Arguments arguments) {
    if (!accumulator_ || (arguments.size() > 1 && arguments[1] != first_parameter_.view())) {
      return false;
    }
    const Value x = read_number(arguments[0]);
    if (!x.is_real() && !(x.is_integer() && fits_significand(x.as_integer()))) return false;
    pending_numbers_[pending_count_++] = x.nearest_real();
    if (pending_count_ == pending_numbers_.size()) flush_pending_numbers();
    return true;
  }

  // Only rows that enter have their parameters checked.
  [[gnu::noinline]] void add_row(Arguments arguments) {
    const Value x = read_input(arguments, 0);
    if (definition_.max_parameter_count > 0) check_parameters(arguments, x);
    if (accumulator_) apply_row(&RowAccumulator::add_row, x, arguments);
  }

  [[nodiscard, gnu::always_inline]] Value read_input(Arguments arguments, std::size_t index) const {
    const bool is_number = definition_.input_types[index] == InputType::kNumber;
    return is_number ? read_number(arguments[index]) : arguments[index];
  }

  [[gnu::always_inline]] void apply_row(void (RowAccumulator::*apply)(std::span<const Value>),
                                        Value first_input, Arguments arguments) {
    flush_pending_numbers();
    const std::size_t input_count = definition_.input_types.size();
    const std::array inputs{first_input, input_count > 1 ? read_input(arguments, 1) : Value()};
    (*accumulator_.*apply)({inputs.data(), input_count});
  }

  void flush_pending_numbers() {
    if (pending_count_ == 0) return;
    accumulator_->add_numbers({pending_numbers_.data(), std::exchange(pending_count_, 0)});
  }

  void create_accumulator() {
    accumulator_ = definition_.create_row_accumulator(call_, interrupt_);
  }

  [[gnu::noinline]] void check_parameters(Arguments arguments, Value first_input) {
    const std::size_t index = definition_.input_types.size();
    if (index == arguments.size()) {
      if (!accumulator_) set_parameter({});
      return;
    }
    const Value parameter = arguments[index];
    if (accumulator_ && parameter == first_parameter_.view()) return;
    // SQLite may step through a row of NULLs that is in no table.
    if (parameter.is_null() && first_input.is_null()) return;
    if (accumulator_) return require_same_parameter(parameter);
    first_parameter_.assign(parameter);
    set_parameter({&parameter, 1});
  }

  void set_parameter(std::span<const Value> parameter) {
    call_.parameters = definition_.parse_parameters(parameter);
    create_accumulator();
  }

  void require_same_parameter(Value parameter) const {
    const MeasureParameters parsed = definition_.parse_parameters({&parameter, 1});
    // Only numbers have a tolerance; a duration must be given identically.
    if (!parsed.duration && !call_.parameters.duration &&
        std::abs(parsed.number - call_.parameters.number) <= definition_.parameter_tolerance) {
      return;
    }
    fail("the {} changes from {} to {}; give the same one for every row",
         get_parameter_name(definition_), describe(first_parameter_.view()), describe(parameter));
  }

  const MeasureDefinition& definition_;
  sqlite3* db_;
  // Created at the first check: it allocates, and most groups are too small to reach one.
  std::optional<InterruptChecker> connection_interrupt_;
  InterruptChecker interrupt_{[this] {
    if (!connection_interrupt_) connection_interrupt_ = make_interrupt_checker(db_);
    connection_interrupt_->check_now();
  }};
  OwnedValue first_parameter_;
  MeasureCall call_{&definition_, {}};
  std::unique_ptr<RowAccumulator> accumulator_;  // Null until the parameter is known.
  std::optional<Value> result_;

  // Rows of one number enter the accumulator in batches, which saves a virtual call for each.
  bool is_input_one_number_ =
      definition_.input_types.size() == 1 && definition_.input_types[0] == InputType::kNumber;
  std::size_t pending_count_ = 0;
  std::array<double, 32> pending_numbers_;
};

class MeasureFunctions {
 public:
  MeasureFunctions() {
    for (const MeasureDefinition* definition : get_all_measures()) {
      if (definition->is_sql_function) add_overloads(*definition);
    }
    functions_.append_range(get_value_functions());
    functions_.append_range(get_view_only_functions());
  }

  [[nodiscard]] std::span<const Function> get_functions() const { return functions_; }

 private:
  void add_overloads(const MeasureDefinition& definition) {
    const char* name = names_.emplace_back(definition.name).c_str();
    for (std::size_t parameter_count = definition.min_parameter_count;
         parameter_count <= definition.max_parameter_count; ++parameter_count) {
      Function function = window_function<MeasureState, &MeasureState::write_result>(
          name, static_cast<int>(definition.input_types.size() + parameter_count));
      function.signature = definition.signature;
      function.data = &definition;
      functions_.push_back(function);
    }
  }

  std::deque<std::string> names_;  // Null-terminated, at stable addresses.
  std::vector<Function> functions_;
};

}  // namespace

std::span<const Function> get_measure_functions() {
  static const MeasureFunctions functions;
  return functions.get_functions();
}

}  // namespace hopper
