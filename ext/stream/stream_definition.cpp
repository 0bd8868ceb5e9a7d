#include "stream/stream_definition.h"

#include <algorithm>
#include <utility>

#include "arguments/grid_spec.h"
#include "definition/report_definition.h"
#include "measure/registry.h"
#include "sqlite/names.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::array<std::string_view, 4> kStreamUsages{
    "hopping_stream(size, hop)", "tumbling_stream(size)", "cumulative_stream(size, step)",
    "session_stream(gap)"};
constexpr std::string_view kMergeSketchesName = "merge_sketches";

template <class Item, class Matches>
std::size_t find_or_append(std::vector<Item>& items, Item item, Matches matches) {
  const auto index = static_cast<std::size_t>(std::ranges::find_if(items, matches) - items.begin());
  if (index == items.size()) items.push_back(std::move(item));
  return index;
}

bool depends_only_on_window(const MeasureDefinition& measure) {
  return measure.required_context == EventContext::kFrameOnly && !measure.is_rolling_only;
}

void add_statistic(StreamDefinition& stream, std::string_view name) {
  const std::optional<MeasureCall> call = find_statistic_call(name);
  if (!call || !depends_only_on_window(*call->definition) ||
      call->definition->name == kMergeSketchesName) {
    fail(
        "{} is not a statistic offered here; use count, count_values, sum, avg, min, max, median, "
        "stddev, stddevpop, mad, first, last, p1 to p99 or p999",
        quote_text(name));
  }
  std::string column = equals_ignoring_case(name, "average") ? "avg" : lowercase(name);
  if (std::ranges::contains(stream.measures, column, &StreamMeasure::name)) {
    fail("stats= lists {} twice; list it once", quote_text(name));
  }
  stream.measures.push_back({.name = std::move(column), .call = *call});
}

void define_single_value(StreamDefinition& stream, std::optional<std::string_view> statistics) {
  stream.has_single_value = true;
  stream.column_names = {"time", "value", "key"};
  stream.key_column_indexes = {2};
  stream.key_names = {"key"};
  stream.inputs = {{.column_index = 1}};
  stream.operands = {Operand{}};
  const std::vector<std::string_view> names =
      statistics ? split(*statistics, ':')
                 : std::vector(kDefaultStatisticNames.begin(), kDefaultStatisticNames.end());
  for (const std::string_view name : names) add_statistic(stream, name);
}

std::size_t add_stream_column(StreamDefinition& stream, const Expression& expression) {
  if (!expression.column_name) {
    fail(
        "{} is an expression, and a stream's keys and inputs are plain names; write a name such as "
        "x in its place, and compute it in the insert: INSERT INTO stream(time, x) SELECT time, {} "
        "FROM source",
        quote_text(expression.sql), expression.sql);
  }
  const std::string& name = *expression.column_name;
  for (const std::string_view reserved : {"heartbeat", "hopper_command", "reason"}) {
    if (!equals_ignoring_case(name, reserved)) continue;
    fail("a stream reserves the column name {}; give the key or input another name",
         quote_text(name));
  }
  return find_or_append(stream.column_names, name, [&name](const std::string& existing) {
    return equals_ignoring_case(existing, name);
  });
}

void require_streamable(const MeasureDeclaration& measure) {
  if (measure.over || measure.offset) {
    fail(
        "{} has its own window, and a stream's measures take no OVER or OFFSET; declare it without "
        "them, and apply them in a view, such as a rolling_view over the stream's _windows table",
        quote_text(measure.text));
  }
  if (measure.filter) {
    const std::string input = measure.inputs.empty() ? "1" : measure.inputs[0].sql;
    fail(
        "{} has a FILTER, which a stream does not evaluate; declare the measure over a name such "
        "as x (count(x) for count(*)), and compute it in the insert: INSERT INTO stream(time, x) "
        "SELECT time, CASE WHEN {} THEN {} END FROM source",
        quote_text(measure.text), measure.filter->sql, input);
  }
  if (!depends_only_on_window(*measure.call.definition)) {
    fail(
        "{} depends on events outside its window, so a stream does not offer it; use a {} over a "
        "table of the events, or over the stream's _windows table",
        quote_text(measure.text),
        measure.call.definition->is_rolling_only ? "rolling_view" : "tumbling_view");
  }
}

void add_stream_measure(StreamDefinition& stream, const MeasureDeclaration& declaration) {
  require_streamable(declaration);
  StreamMeasure measure{.name = declaration.name, .call = declaration.call};
  for (std::size_t i = 0; i < declaration.inputs.size(); ++i) {
    const std::size_t column_index = add_stream_column(stream, declaration.inputs[i]);
    const std::size_t input_index = find_or_append(
        stream.inputs, {.column_index = column_index},
        [=](const StreamInput& input) { return input.column_index == column_index; });
    stream.inputs[input_index].holds_sketches |=
        measure.call.definition->name == kMergeSketchesName;
    const Operand operand{input_index, measure.call.definition->input_types[i]};
    measure.operand_indexes[i] = find_or_append(
        stream.operands, operand, [=](const Operand& existing) { return existing == operand; });
  }
  stream.measures.push_back(std::move(measure));
}

void define_report(StreamDefinition& stream, const ReportDefinition& report) {
  for (const KeyDeclaration& key : report.keys) {
    stream.key_column_indexes.push_back(add_stream_column(stream, key.expression));
    stream.key_names.push_back(key.name);
  }
  for (const MeasureDeclaration& measure : report.measures) add_stream_measure(stream, measure);
  stream.stores_partials = stream.kind != StreamKind::kSession &&
                           std::ranges::all_of(stream.measures, &StreamMeasure::is_mergeable);
  std::vector<std::string> names{"_rowid_", "start_epoch", "end_epoch"};
  for (const ColumnDeclaration& column : stream.list_window_columns()) names.push_back(column.name);
  require_unique_names(names);
}

}  // namespace

std::string ColumnDeclaration::format_sql() const {
  return std::format("{}{}{}", quote_name(name), type.empty() ? "" : " ", type);
}

std::string format_column_list(std::span<const ColumnDeclaration> columns) {
  return join(columns, ", ", [](const ColumnDeclaration& column) { return column.format_sql(); });
}

StreamDefinition::StreamDefinition(StreamKind stream_kind, std::span<const std::string> arguments)
    : kind(stream_kind) {
  const std::size_t duration_count =
      kind == StreamKind::kHopping || kind == StreamKind::kCumulative ? 2 : 1;
  if (arguments.size() < duration_count) fail("an argument is missing; use {}", get_usage());
  for (const std::string& argument : arguments.first(duration_count)) {
    durations.push_back(parse_plain_argument(argument));
    if (durations.back().contains('(') || durations.back().contains('=')) {
      fail("a duration is missing before {}; use {}", quote_text(argument), get_usage());
    }
  }
  ReportDefinition report = parse_report_definition(arguments.subspan(duration_count));
  if (report.where) {
    fail("a stream takes no where(); filter in the insert: INSERT INTO stream SELECT … WHERE {}",
         report.where->sql);
  }
  options = std::move(report.options);
  const Options parsed = parse_options();
  has_key_watermarks = parsed.get_choice_index("watermark_scope", {"global", "key"}) == 1;
  const std::optional<std::string_view> statistics = parsed.get_value("stats");
  if (report.keys.empty() && report.measures.empty()) {
    define_single_value(*this, statistics);
  } else if (statistics) {
    fail(
        "stats={} cannot be combined with group_by() or measures; write each statistic as a "
        "measure, such as count(*), avg(value)",
        *statistics);
  } else {
    define_report(*this, report);
  }
}

StreamDefinition StreamDefinition::parse_stored(StreamKind stream_kind,
                                                std::span<const std::string> arguments) {
  // Under format 1, the unit MS meant milliseconds; CREATE now rejects it as ambiguous.
  const auto lowercase_milliseconds = [](std::string& text) {
    if (const std::size_t index = text.find("MS"); index != std::string::npos) {
      text.replace(index, 2, "ms");
    }
  };
  StreamDefinition definition(stream_kind, arguments);
  std::ranges::for_each(definition.durations, lowercase_milliseconds);
  for (std::string& option : definition.options) {
    const std::string name = lowercase(trim(std::string_view(option).substr(0, option.find('='))));
    if (name == "lateness" || name == "max_ahead") lowercase_milliseconds(option);
  }
  return definition;
}

std::string_view StreamDefinition::get_usage() const {
  return kStreamUsages[std::to_underlying(kind)];
}

Options StreamDefinition::parse_options() const {
  std::vector<Value> values(options.size());
  std::ranges::transform(options, values.begin(), Value::text);
  return {values, std::format("{}, lateness, stats, max_events, max_ahead, rejects, retention, "
                              "watermark_scope",
                              kind == StreamKind::kSession ? "timezone" : kGridOptions)};
}

std::vector<ColumnDeclaration> StreamDefinition::list_window_columns() const {
  std::vector<ColumnDeclaration> columns;
  columns.reserve(key_names.size() + 2 + measures.size());
  for (const std::string& name : key_names) columns.push_back({name, ""});
  columns.push_back({"window_start", "NUMERIC"});
  columns.push_back({"window_end", "NUMERIC"});
  for (const StreamMeasure& measure : measures) {
    const ResultType type = measure.call.definition->result_type;
    const bool is_real_input = has_single_value && type == ResultType::kInputValue;
    columns.push_back({measure.name, get_sql_type(is_real_input ? ResultType::kReal : type)});
  }
  return columns;
}

std::vector<ColumnDeclaration> StreamDefinition::list_reject_columns() const {
  std::vector<ColumnDeclaration> columns;
  columns.reserve(column_names.size() + 1);
  for (const std::string& name : column_names) columns.push_back({name, ""});
  columns.push_back({"reason", "TEXT"});
  return columns;
}

}  // namespace hopper
