// Which inserts a stream accepts.

#include "stream/stream.h"

#include <algorithm>
#include <utility>

#include "definition/report_definition.h"
#include "stream/stream_schema.h"
#include "stream/table_names.h"
#include "support/text.h"

namespace hopper {
namespace {

bool is_too_far_ahead(const ParsedTime& time, Ticks limited_time) {
  return time.ticks - limited_time > time.timeline->get_options().max_ahead.value_or(0);
}

}  // namespace

Stream::Stream(sqlite3* db, const TableName& name, const StreamDefinition& definition)
    : db_(db),
      name_(name),
      definition_(definition),
      store_(db, name, definition),
      event_reader_(definition, store_),
      window_writer_(db, name, definition) {}

inline void Stream::prepare_insert() {
  store_.load_state();
  if (!store_.get_state().has_missing_columns) return;
  add_missing_columns(db_, name_, definition_);
  store_.clear_missing_columns();
}

void Stream::add_event(std::span<const Value> row) {
  prepare_insert();
  Arrival arrival;
  try {
    arrival.time = event_reader_.read_insert_time(row[0]);
    event_reader_.read_columns(row, arrival.record);
    arrival.slice = arrival.time.timeline->find_slice(arrival.time.ticks);
  } catch (const Error& error) {
    return reject_event({"unreadable", std::format("unreadable event: {}", error.what())}, row);
  }
  if (arrival.time.time_type == TimeType::kUndecided) arrival.time.time_type = TimeType::kText;
  find_key_state(arrival);
  if (is_late(arrival)) retry_repeated_time(arrival);

  const StreamOptions& options = arrival.time.timeline->get_options();
  const Ticks limited_time = limit_to_clock(arrival.time);
  if (is_too_far_ahead(arrival.time, limited_time)) {
    return reject_event(describe_ahead(options, row[0]), row);
  }
  admit_event(arrival, limited_time - options.lateness, row);
}

void Stream::find_key_state(Arrival& arrival) {
  arrival.closed_through = store_.get_state().closed_through;
  arrival.buffered_count = store_.get_state().buffered_count;
  if (definition_.expires_in_order()) return;
  arrival.cache = &store_.get_cache(*arrival.time.timeline);
  if (arrival.cache->needs_checkpoint()) store_.write_checkpoint();
  if (arrival.record.kind != Record::Kind::kEvent) return;
  arrival.key = arrival.cache->get_windows().find_key(arrival.record.key);
  if (arrival.key != nullptr) {
    arrival.closed_through = std::max(arrival.closed_through, arrival.key->watermark);
  }
}

bool Stream::is_late(const Arrival& arrival) const {
  const std::optional<Ticks>& adopted_end = store_.get_state().adopted_end;
  return arrival.slice.late_at <= arrival.closed_through ||
         (adopted_end &&
          arrival.time.ticks < *adopted_end + arrival.time.timeline->get_event_offset());
}

void Stream::retry_repeated_time(Arrival& arrival) {
  Timeline& timeline = *arrival.time.timeline;
  if (!timeline.get_options().retries_repeated_times) return;
  const std::optional<Ticks> later = timeline.get_axis().read_later_occurrence(arrival.time.raw);
  if (!later) return;
  arrival.time.ticks = *later;
  arrival.slice = timeline.find_slice(*later);
}

Ticks Stream::limit_to_clock(const ParsedTime& time) {
  constexpr Ticks kYear = Ticks{366} * kMicrosecondsPerDay;
  const Timeline& timeline = *time.timeline;
  const StreamOptions& options = timeline.get_options();
  const auto read_clock = [&] { clock_ = timeline.get_axis().read_bound(get_current_time()); };
  if (!options.max_ahead) return time.ticks;
  if (std::exchange(clock_timeline_, &timeline) != &timeline) read_clock();
  if (time.ticks <= clock_) return time.ticks;
  const Ticks watermark = store_.get_watermark();
  if (!options.has_unix_times && (watermark < clock_ - kYear || watermark > clock_ + kYear)) {
    return time.ticks;
  }
  read_clock();
  return std::min(time.ticks, clock_);
}

void Stream::admit_event(Arrival& arrival, Ticks watermark, std::span<const Value> row) {
  const StreamOptions& options = arrival.time.timeline->get_options();
  const Slice& slice = arrival.slice;
  arrival.record.time = arrival.time.ticks;
  const bool is_buffered = slice.has_windows && slice.expires_at > arrival.closed_through;
  const auto* slices =
      arrival.key != nullptr ? std::get_if<SliceSeries>(&arrival.key->series) : nullptr;
  const std::int64_t added_count =
      is_buffered && (slices == nullptr || !slices->has_slice(slice.times.start)) ? 1 : 0;
  store_.reserve_record(arrival.record);

  if (is_late(arrival)) {
    const bool is_full =
        options.keeps_rejects && added_count > 0 && arrival.buffered_count >= options.max_events;
    reject_event(is_full ? describe_full(options, row[0]) : describe_late(arrival, row[0]), row);
    if (is_full || !is_buffered) return;
    accept_time_type(arrival.time.time_type);
  } else {
    // Nothing is buffered before the type is known, so this event cannot be rejected as full.
    accept_time_type(arrival.time.time_type);
    if (!advance_watermark(arrival, watermark, added_count)) {
      return reject_event(describe_full(options, row[0]), row);
    }
  }
  store_event(arrival, is_buffered, added_count);
}

void Stream::store_event(Arrival& arrival, bool is_buffered, std::int64_t added_count) {
  store_.write_buffered_count(arrival.buffered_count + added_count);
  Record& record = arrival.record;
  if (!is_buffered) {
    if (!record.key_watermark) return;
    record.kind = Record::Kind::kWatermark;
    record.payload = {};
  }
  if (const std::string& kinds = event_reader_.get_new_sketch_kinds(); !kinds.empty()) {
    store_.write_sketch_kinds(kinds);
  }

  store_.append_record(record, arrival.key, event_reader_.get_operands());
}

void Stream::accept_time_type(TimeType type) {
  if (type != store_.get_state().time_type) store_.write_time_type(type);
}

void Stream::add_heartbeat(Value time) {
  prepare_insert();
  Arrival arrival;
  arrival.record.kind = Record::Kind::kWatermark;
  arrival.time = event_reader_.read_insert_time(time);
  const StreamOptions& options = arrival.time.timeline->get_options();
  if (is_too_far_ahead(arrival.time, limit_to_clock(arrival.time))) {
    fail("{}", describe_ahead(options, time).message);
  }
  find_key_state(arrival);
  accept_time_type(arrival.time.time_type);
  advance_watermark(arrival, arrival.time.ticks - options.lateness, 0);
  store_.write_buffered_count(arrival.buffered_count);
}

void Stream::run_command(Value command) {
  prepare_insert();
  const std::string text = command.is_text() ? parse_plain_argument(command.bytes()) : "";
  const std::size_t equals = text.find('=');
  const std::string name = lowercase(trim(std::string_view(text).substr(0, equals)));
  const auto option_index = static_cast<std::size_t>(std::ranges::find(kMutableOptionNames, name) -
                                                     kMutableOptionNames.begin());
  if (equals == std::string::npos || option_index == kMutableOptionNames.size()) {
    fail(
        "{} is not a command of a stream; write one of {}=, as in 'lateness=2m'. To change "
        "anything "
        "else, drop the stream and create it again",
        describe(command), join(kMutableOptionNames, "=, ", std::identity()));
  }
  const std::string value = text.substr(equals + 1);
  StreamState changed = store_.get_state();
  changed.overrides[option_index] = value;
  if (Timeline::create(definition_, changed)->get_options().retention &&
      definition_.has_key_watermarks) {
    create_retention_index(db_, name_);
  }
  store_.write_override(option_index, value);
  invalidate_state();
  release_triggers(true);
}

void Stream::reject_event(const Rejection& rejection, std::span<const Value> row) {
  if (!store_.get_timeline().get_options().keeps_rejects) {
    throw RejectedEventError(
        std::format("{}. With rejects=keep, such events are set aside instead", rejection.message));
  }
  std::vector<Value> parameters(row.begin(), row.end());
  parameters.push_back(Value::text(rejection.reason));
  if (!insert_reject_) {
    insert_reject_.emplace(db_, format_insert(get_stream_table_name(name_, kRejectsSuffix),
                                              definition_.list_reject_columns()));
  }
  Statement& insert = *insert_reject_;
  store_.run_atomically([&] { insert.run(parameters); });
}

Stream::Rejection Stream::describe_late(const Arrival& arrival, Value time) const {
  const Timeline& timeline = *arrival.time.timeline;
  const Axis& axis = timeline.get_axis();
  TimeFormatter formatter;
  std::string cause;
  if (timeline.get_grid() == nullptr) {
    cause = "it is before the watermark " + describe(axis.write(arrival.closed_through, formatter));
  } else {
    const Ticks end = arrival.slice.has_windows
                          ? arrival.slice.late_at - timeline.get_event_offset()
                          : store_.get_state().adopted_end.value_or(0);
    cause = std::format("its window ending at {} has closed",
                        describe(axis.write_bound(end, formatter)));
  }
  return {"late", std::format("the event at {} is late: {}; insert events in the order of time, or "
                              "set a longer lateness=",
                              describe(time), cause)};
}

Stream::Rejection Stream::describe_full(const StreamOptions& options, Value time) const {
  return {"full",
          std::format("the buffer is full: the event at {} would pass max_events={}{}; close "
                      "windows with a heartbeat, or set a larger max_events=",
                      describe(time), options.max_events,
                      definition_.stores_partials ? ", which counts partial results" : "")};
}

Stream::Rejection Stream::describe_ahead(const StreamOptions& options, Value time) {
  return {"ahead", std::format("time {} is ahead of this machine's clock by more than {}; correct "
                               "it, or set a longer max_ahead= or max_ahead=none",
                               describe(time), options.max_ahead_label)};
}

void Stream::invalidate_state() noexcept {
  store_.invalidate_state();
  window_writer_.invalidate_cached_rows();
  clock_timeline_ = nullptr;
  next_due_at_ = -kFarFuture;
}

void Stream::release_triggers(bool has_failed) noexcept {
  insert_reject_.reset();
  if (has_failed) {
    window_writer_.finalize_statements();
  } else {
    window_writer_.release_triggers();
  }
}

}  // namespace hopper
