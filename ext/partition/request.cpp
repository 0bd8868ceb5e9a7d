#include "partition/request.h"

#include <algorithm>
#include <string_view>

#include "measure/registry.h"
#include "sqlite/names.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::string_view kExample = "window_partition(sales, dealer_id, 'sales,average:sum')";

std::vector<std::string> split_names(std::string_view list) {
  std::vector<std::string> names;
  for (std::optional rest = list; rest;) names.emplace_back(take_until_separator(rest, ':'));
  return names;
}

/// A group has neither times nor neighbouring rows, which the other measures need.
std::optional<MeasureCall> find_operation(std::string_view name) {
  std::optional<MeasureCall> call = find_statistic_call(name);
  if (!call || call->definition->required_context != EventContext::kFrameOnly ||
      call->definition->depends_on_event_order || call->definition->is_rolling_only) {
    return std::nullopt;
  }
  return call;
}

/// For a measure that is not an operation, the start of a remedy that names the form that has it.
std::string_view suggest_other_form(std::string_view name) {
  const MeasureDefinition* measure = find_measure(name);
  if (measure == nullptr) return "";
  if (measure->is_rolling_only) return "declare it in a rolling_view, or ";
  return measure->is_sql_function ? "call it in a query with OVER (PARTITION BY ...), or "
                                  : "declare it in a view such as a tumbling_view, or ";
}

PartitionRequest::Operation parse_operation(std::string_view written) {
  std::string name = lowercase(written);
  std::erase_if(name, is_space);
  if (const std::optional<MeasureCall> call = find_operation(name)) return {name, *call};
  std::string choices;
  for (const MeasureDefinition* definition : get_all_measures()) {
    if (find_operation(definition->name)) choices += std::format("{}, ", definition->name);
  }
  fail("{} is not a statistic offered here; {}use {}count_values, p1 to p99 or p999",
       quote_text(name), suggest_other_form(name), choices);
}

}  // namespace

std::optional<InputType> PartitionRequest::Operation::get_input_type() const {
  if (call.definition->input_types.empty()) return std::nullopt;
  // `count_values` counts numbers, so it skips NULL markers such as 'n/a'.
  const InputType type = call.definition->input_types[0];
  return type == InputType::kPresence ? InputType::kNumber : type;
}

bool PartitionRequest::reads_numbers() const {
  const auto count_inputs = [this](std::optional<InputType> type) {
    return std::ranges::count(operations, type, &Operation::get_input_type);
  };
  return count_inputs(InputType::kNumber) > 0 ||
         count_inputs(std::nullopt) == std::ssize(operations);
}

PartitionRequest::PartitionRequest(const std::vector<std::string>& arguments) {
  if (arguments.size() != 3) {
    fail("it takes 3 arguments, not {}; put the last in quotes, as in {}", arguments.size(),
         kExample);
  }
  source = arguments[0];
  // A string holds a list, while a quoted name is one name.
  const std::string list = arguments[1].starts_with('\'') ? unquote(arguments[1]) : arguments[1];
  if (!trim(unquote(arguments[1])).empty()) groups = split_names(list);

  const std::string work = unquote(arguments[2]);
  std::optional<std::string_view> rest = work;
  fields = split_names(take_until_separator(rest, ','));
  if (!rest) fail("{} names no operation; write it as in {}", quote_text(work), kExample);
  for (const std::string& written : split_names(take_until_separator(rest, ','))) {
    operations.push_back(parse_operation(written));
  }
  if (!rest || rest->empty()) return;
  separator = *rest;
  if (find_statistic_call(trim(rest->substr(0, rest->find_first_of(",:"))))) {
    fail(
        "the separator {} names an operation; put ':' between operations, as in "
        "'sales,average:sum'",
        quote_text(separator));
  }
}

}  // namespace hopper
