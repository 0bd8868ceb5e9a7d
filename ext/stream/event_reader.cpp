#include "stream/event_reader.h"

#include <array>
#include <utility>

#include "arguments/times.h"
#include "measure/sketch_format.h"

namespace hopper {
namespace {

std::string format_number_conversion(const TimeSettings& settings) {
  // By `TimeUnit`.
  constexpr std::array<std::string_view, 6> kFromSeconds{
      "", " * 1000", " * 1000000", " * 1000000000", " / 86400.0 + 2440587.5", " / 86400.0 + 25569"};
  return std::format("epoch(time{}){}",
                     settings.input_zone
                         ? std::format(", 'input_timezone={}'", settings.input_zone->get_name())
                         : "",
                     kFromSeconds[std::to_underlying(settings.unit.value_or(TimeUnit::kSeconds))]);
}

[[noreturn]] void fail_other_time_type(RawTime time, const TimeSettings& settings) {
  if (time.is_text()) {
    fail("time {} is text, but {} numbers; insert {}", describe(time),
         settings.unit ? "with unit= a stream's times are" : "earlier times are",
         format_number_conversion(settings));
  }
  // datetime() has neither a fraction nor an offset.
  const bool needs_full_form =
      time.kind != RawTime::Kind::kInteger || settings.zone || settings.input_zone;
  fail("time {} is a number, but earlier times are text; insert Unix seconds as {}", describe(time),
       needs_full_form ? "strftime('%Y-%m-%dT%H:%M:%fZ', time, 'unixepoch')"
                       : "datetime(time, 'unixepoch')");
}

}  // namespace

EventReader::EventReader(const StreamDefinition& definition, StreamStore& store)
    : definition_(definition),
      store_(store),
      keys_(definition.key_names.size()),
      inputs_(definition.inputs.size()),
      operands_(definition.operands.size()) {}

ParsedTime EventReader::read_insert_time(Value time) {
  const TimeType stream_type = store_.get_state().time_type;
  const bool is_decided = store_.get_state().has_time_type();
  Timeline* timeline = &store_.get_timeline();
  if (time.is_text() && is_now_keyword(time)) {
    if (!is_decided) timeline = &store_.get_timeline(!timeline->get_time_settings().unit);
    const TimeType type =
        timeline->get_axis().is_text() ? TimeType::kUndecided : TimeType::kNumbers;
    const RawTime now = get_current_time();
    return {timeline, timeline->get_axis().read_bound(now), is_decided ? stream_type : type, now};
  }
  const std::optional<RawTime> raw = read_time(time);
  if (!raw) fail("the time is missing ({}); give one, or 'now'", describe(time));
  if (!is_decided) {
    timeline = &store_.get_timeline(raw->is_text() && !timeline->get_time_settings().unit);
  }
  const Axis& axis = timeline->get_axis();
  if (axis.is_text() != raw->is_text()) fail_other_time_type(*raw, timeline->get_time_settings());
  const Ticks ticks = axis.read(*raw);
  axis.require_writable(ticks);
  return {timeline, ticks, axis.is_text() ? TimeType::kText : TimeType::kNumbers, *raw};
}

void EventReader::read_columns(std::span<const Value> row, Record& record) {
  if (definition_.has_single_value) {
    operands_[0] = Value::real(read_number(row[1]).nearest_real());
    record.key = key_encoder_.encode(row.subspan<2, 1>());
    record.payload = input_encoder_.encode(std::span(operands_).first<1>());
    return;
  }
  for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = row[definition_.key_column_indexes[i]];
  new_sketch_kinds_.clear();
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    inputs_[i] = row[definition_.inputs[i].column_index];
    if (definition_.inputs[i].holds_sketches && !is_missing(inputs_[i])) check_sketch(i);
  }
  definition_.read_operands(inputs_, operands_);
  record.key = key_encoder_.encode(keys_);
  record.payload = input_encoder_.encode(inputs_);
}

// If sketches of two kinds met only in a closing window, that error would block the stream.
void EventReader::check_sketch(std::size_t input_index) {
  const SketchKind kind = validate_sketch(inputs_[input_index]);
  std::string kinds =
      new_sketch_kinds_.empty() ? store_.get_state().sketch_kinds : new_sketch_kinds_;
  kinds.resize(inputs_.size(), ' ');
  const char earlier_kind = std::exchange(kinds[input_index], std::to_underlying(kind));
  if (earlier_kind == ' ') {
    new_sketch_kinds_ = std::move(kinds);
  } else if (earlier_kind != std::to_underlying(kind)) {
    fail("{} is a {}, but its earlier values are each a {}; give each kind its own column",
         definition_.column_names[definition_.inputs[input_index].column_index],
         get_sketch_function_name(kind),
         get_sketch_function_name(static_cast<SketchKind>(earlier_kind)));
  }
}

}  // namespace hopper
