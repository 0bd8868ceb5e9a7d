#include "view/view_definition.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sqlite/names.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::size_t kFirstDurationIndex = 2;

/// Empty unless `argument` is text of the form `name=value`.
std::string_view get_option_name(Value argument) {
  if (!argument.is_text() || !argument.bytes().contains('=')) return {};
  return trim(argument.bytes().substr(0, argument.bytes().find('=')));
}

bool take_columnstore_option(std::vector<std::string>& options) {
  std::vector<std::string> own_options;
  std::erase_if(options, [&own_options](const std::string& option) {
    if (!equals_ignoring_case(get_option_name(Value::text(option)), "columnstore")) return false;
    own_options.push_back(option);
    return true;
  });
  std::vector<Value> values;
  values.reserve(own_options.size());
  for (const std::string& option : own_options) values.push_back(Value::text(option));
  return Options(values, "columnstore").get_choice_index("columnstore", {"on", "off"}) == 0U;
}

FrameOverride parse_override(const MeasureDeclaration& measure, WindowKind kind) {
  if (kind == WindowKind::kSession) {
    fail(
        "{} has its own window, which a session does not allow; use a hopping_view or a "
        "rolling_view",
        quote_text(measure.text));
  }
  FrameOverride result;
  try {
    if (measure.over) result.size = read_frame_size(Value::text(*measure.over), "OVER");
    if (measure.offset) result.offset = read_frame_size(Value::text(*measure.offset), "OFFSET");
  } catch (const Error& error) {
    fail("in {}: {}", quote_text(measure.text), error.what());
  }
  if (result.offset && result.offset->kind == FrameSize::Kind::kUnbounded) {
    fail("OFFSET cannot be unbounded in {}; give a duration, or write OVER unbounded",
         quote_text(measure.text));
  }
  for (const std::optional<FrameSize>& size : {result.size, result.offset}) {
    if (size && size->kind == FrameSize::Kind::kRows && kind != WindowKind::kRolling) {
      fail("{} counts rows, which only a rolling_view does; give a duration such as '1 hour'",
           quote_text(measure.text));
    }
  }
  return result;
}

void require_leading_arguments(const WindowSignature& signature,
                               std::span<const std::string> arguments) {
  const std::size_t leading_count = kFirstDurationIndex + signature.get_duration_count();
  if (arguments.size() < leading_count) {
    fail("{} arguments are too few; write {}", arguments.size(), signature.usage);
  }
  for (const std::string& argument : arguments.first(leading_count).subspan(kFirstDurationIndex)) {
    if (argument.find_first_of("(=") == std::string::npos) continue;
    fail("{} is not a duration; write {}", quote_text(argument), signature.usage);
  }
}

}  // namespace

ViewDefinition::ViewDefinition(const WindowSignature& window_signature,
                               std::span<const std::string> arguments)
    : signature(window_signature) {
  require_leading_arguments(signature, arguments);
  source = join_tokens(tokenize_sql(arguments[0]));
  time = parse_expression(arguments[1]);
  // A constant is no time, so single quotes can only have been meant for a name.
  if (time.sql.starts_with('\'') && get_quoted_length(time.sql) == time.sql.size()) {
    time = parse_expression(quote_name(unquote(time.sql)));
  }
  arguments = arguments.subspan(kFirstDurationIndex);
  for (const std::string& duration : arguments.first(signature.get_duration_count())) {
    durations.push_back(parse_plain_argument(duration));
  }
  report = parse_report_definition(arguments.subspan(durations.size()));
  has_columnstore = take_columnstore_option(report.options);

  using Clauses = std::pair<std::optional<std::string>, std::optional<std::string>>;
  std::map<Clauses, std::size_t> known_overrides;
  for (const MeasureDeclaration& measure : report.measures) {
    if (measure.call.definition->is_rolling_only && signature.kind != WindowKind::kRolling) {
      fail("{} has a value for each row, not for each window; use it in a rolling_view",
           quote_text(measure.text));
    }
    std::optional<std::size_t>& index = override_indexes.emplace_back();
    if (!measure.over && !measure.offset) continue;
    index =
        known_overrides.try_emplace({measure.over, measure.offset}, overrides.size()).first->second;
    if (index == overrides.size()) overrides.push_back(parse_override(measure, signature.kind));
  }
}

WindowSpec ViewDefinition::parse_call(std::span<const Value> arguments) const {
  std::vector<Value> merged;
  for (const std::string& duration : durations) {
    const bool is_replaced = !arguments.empty() && get_option_name(arguments.front()).empty();
    merged.push_back(is_replaced ? arguments.front() : Value::text(duration));
    arguments = arguments.subspan(is_replaced ? 1 : 0);
  }
  for (const std::string& option : report.options) {
    const std::string_view name = get_option_name(Value::text(option));
    const auto has_same_name = [name](Value argument) {
      return equals_ignoring_case(get_option_name(argument), name);
    };
    if (std::ranges::none_of(arguments, has_same_name)) merged.push_back(Value::text(option));
  }
  merged.insert(merged.end(), arguments.begin(), arguments.end());
  return {signature, merged, ", max_gap", overrides};
}

}  // namespace hopper
