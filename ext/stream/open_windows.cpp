// How records enter the open windows, and how they expire.

#include "stream/open_windows.h"

#include <algorithm>

namespace hopper {
namespace {

std::size_t get_series_size(const KeyState& key) {
  return std::visit([](const auto& series) { return series.size(); }, key.series);
}

std::optional<Ticks> get_first_buffered_time(KeyState& key) {
  return std::visit([](auto& series) { return series.get_first_time(); }, key.series);
}

}  // namespace

OpenWindows::OpenWindows(const StreamDefinition& definition, Timeline& timeline,
                         InterruptChecker& interrupt)
    : definition_(definition),
      timeline_(timeline),
      session_rule_(timeline.get_session_rule()),
      interrupt_(interrupt),
      keys_(definition.key_names.size(), interrupt) {
  if (definition.stores_partials) {
    slice_workspace_ = std::make_unique<SliceWorkspace>(definition, interrupt);
  } else {
    frame_measures_ = std::make_unique<FrameMeasures>(definition, timeline.get_axis(), interrupt);
  }
  row_.values.resize(definition.key_names.size() + 2 + definition.measures.size());
}

KeyState& OpenWindows::add_key(std::string_view encoded_values) {
  if (slice_workspace_) return keys_.add_key(encoded_values, SliceSeries(*slice_workspace_));
  return keys_.add_key(encoded_values, EventSeries(*frame_measures_, timeline_.get_axis()));
}

void OpenWindows::apply_record(const Record& record, KeyState* key,
                               std::span<const Value> operands) {
  if (key == nullptr) key = &add_key(record.key);
  if (record.kind == Record::Kind::kExpiredTime) note_expired_time(*key, record.time);
  if (record.key_watermark) {
    key->watermark = std::max(key->watermark, *record.key_watermark);
    if (key->due_at <= key->watermark) skip_key_windows(*key, key->watermark);
  }
  if (record.kind <= Record::Kind::kPartial) add_to_series(*key, record, operands);
  requeue_or_remove(*key);
}

void OpenWindows::add_to_series(KeyState& key, const Record& record,
                                std::span<const Value> operands) {
  const Slice& slice = timeline_.find_slice(record.time);
  if (!slice.has_windows) return;
  Ticks due_at = slice.due_at;
  WindowIndex due_window = slice.first_window;
  const Ticks watermark = std::max(watermark_, key.watermark);
  if (session_rule_ == nullptr && due_at <= watermark) {
    if (slice.expires_at <= watermark) return note_expired_time(key, record.time);
    const Frontier& frontier = timeline_.find_frontier(watermark);
    due_at = frontier.due_at;
    due_window = frontier.first_open;
  }
  if (due_at < key.due_at || (due_at == key.due_at && due_window < key.due_window)) {
    key.due_at = due_at;
    key.due_window = due_window;
  }

  if (auto* events = std::get_if<EventSeries>(&key.series)) {
    require_intact_stream(record.kind == Record::Kind::kEvent);
    events->add_event(record.time, operands);
    ++buffered_count_;
    return;
  }
  auto& slices = std::get<SliceSeries>(key.series);
  buffered_count_ -= slices.size();
  if (record.kind == Record::Kind::kEvent) {
    slices.add_event(slice.times.start, record, operands);
  } else {
    slices.add_partial(slice.times.start, record);
  }
  buffered_count_ += slices.size();
}

void OpenWindows::note_expired_time(KeyState& key, Ticks time) {
  key.newest_expired_time = std::max(key.newest_expired_time, time);
  key.due_at = -kFarFuture;  // `skip_key_windows` computes it.
}

void OpenWindows::expire_before(KeyState& key, Ticks time) {
  buffered_count_ -= get_series_size(key);
  const std::optional<Ticks> newest_time =
      std::visit([time](auto& series) { return series.expire_before(time); }, key.series);
  buffered_count_ += get_series_size(key);
  if (newest_time) key.newest_expired_time = std::max(key.newest_expired_time, *newest_time);
}

void OpenWindows::advance_to_frontier(KeyState& key, Frontier frontier) {
  expire_before(key, frontier.buffered_from);
  key.due_at = frontier.due_at;
  key.due_window = frontier.first_open;
  if (definition_.writes_empty_rows() && key.newest_expired_time >= frontier.previous_start) return;
  const std::optional<Ticks> first_time = get_first_buffered_time(key);
  if (!first_time) {
    key.due_at = kFarFuture;
  } else if (*first_time >= frontier.due_at) {
    const Slice& slice = timeline_.find_slice(*first_time);
    key.due_at = slice.due_at;
    key.due_window = slice.first_window;
  }
}

void OpenWindows::update_session_due(KeyState& key) {
  auto& events = std::get<EventSeries>(key.series);
  key.due_at = events.size() > 0 ? events.find_first_session_end(*session_rule_) + 1 : kFarFuture;
}

void OpenWindows::skip_key_windows(KeyState& key, Ticks watermark) {
  if (session_rule_ == nullptr) {
    require_intact_stream(watermark > -kFarFuture);
    return advance_to_frontier(key, timeline_.find_frontier(watermark));
  }
  for (update_session_due(key); key.due_at <= watermark; update_session_due(key)) {
    expire_before(key, key.due_at);
  }
}

void OpenWindows::skip_due_windows() {
  while (keys_.get_first_queued_at() <= watermark_) {
    keys_.dequeue_first(batch_);
    for (KeyState* key : batch_) {
      skip_key_windows(*key, std::max(watermark_, key->watermark));
      requeue_or_remove(*key);
    }
  }
  batch_.clear();
}

void OpenWindows::requeue_or_remove(KeyState& key) {
  if (key.due_at < kFarFuture) return keys_.enqueue(key, key.due_at);
  // A key without windows keeps its own watermark until that of all keys has caught up.
  if (key.watermark > watermark_) return keys_.enqueue(key, key.watermark);
  keys_.remove_key(key);
}

std::int64_t OpenWindows::count_expiring(KeyState* key, Ticks watermark) {
  const Ticks buffered_from =
      session_rule_ == nullptr ? timeline_.find_frontier(watermark).buffered_from : 0;
  std::size_t count = 0;
  const auto count_key = [&](KeyState& due_key) {
    count += session_rule_ != nullptr
                 ? std::get<EventSeries>(due_key.series)
                       .count_in_ended_sessions(*session_rule_, watermark)
                 : std::visit([=](auto& series) { return series.count_before(buffered_from); },
                              due_key.series);
  };
  if (key != nullptr) {
    count_key(*key);
  } else {
    keys_.visit_queued_through(watermark, count_key);
  }
  return static_cast<std::int64_t>(count);
}

bool OpenWindows::is_buffered(const Record& event) {
  KeyState* key = find_key(event.key);
  return key != nullptr && event.time >= get_first_buffered_time(*key).value_or(kFarFuture);
}

void OpenWindows::write_snapshot(const std::function<void(const Record&)>& write) {
  keys_.visit_keys([&](KeyState& key) {
    Record record;
    record.key = key.get_encoded_values();
    if (auto* slices = std::get_if<SliceSeries>(&key.series)) {
      record.kind = Record::Kind::kPartial;
      slices->serialize_slices([&](Ticks time, std::string_view bytes) {
        record.time = time;
        record.payload = bytes;
        write(record);
      });
    }
    const bool has_expired_time =
        definition_.writes_empty_rows() && key.newest_expired_time > -kFarFuture;
    if (key.watermark > watermark_) record.key_watermark = key.watermark;
    record.kind = has_expired_time ? Record::Kind::kExpiredTime : Record::Kind::kWatermark;
    record.time = has_expired_time ? key.newest_expired_time : key.watermark;
    record.payload = {};
    if (has_expired_time || record.key_watermark) write(record);
  });
}

}  // namespace hopper
