// How a stream's watermark moves and closes windows.

#include <algorithm>

#include "stream/stream.h"

namespace hopper {
namespace {

bool has_capacity(const Timeline& timeline, std::int64_t buffered_count, std::int64_t added_count) {
  return added_count == 0 || added_count <= timeline.get_options().max_events - buffered_count;
}

}  // namespace

bool Stream::advance_watermark(Arrival& arrival, Ticks watermark, std::int64_t added_count) {
  Timeline& timeline = *arrival.time.timeline;
  const StreamState& state = store_.get_state();
  // A watermark before the earliest valid time closes nothing.
  const bool advances =
      watermark > arrival.closed_through && timeline.get_axis().is_valid_time(watermark);
  bool is_due = false;
  if (advances && arrival.cache == nullptr) {
    if (watermark >= next_due_at_)
      next_due_at_ = timeline.find_frontier(state.closed_through).due_at;
    is_due = watermark >= next_due_at_;
  } else if (advances && (arrival.key != nullptr || !has_key_watermark(arrival))) {
    is_due = arrival.cache->get_windows().may_have_due_windows(
        has_key_watermark(arrival) ? arrival.key : nullptr, watermark);
  }
  if (is_due ? !close_windows(arrival, watermark, added_count)
             : !has_capacity(timeline, arrival.buffered_count, added_count)) {
    return false;
  }
  if (!advances) return true;

  store_.raise_watermark(timeline.get_axis(), watermark);
  if (has_key_watermark(arrival)) {
    arrival.record.key_watermark = watermark;
  } else if (arrival.cache != nullptr) {
    store_.set_closed_through(watermark);
    store_.mark_cache_changed();
    arrival.cache->get_windows().set_watermark(watermark);
    // Closing may have removed the key.
    if (is_due && arrival.key != nullptr) {
      arrival.key = arrival.cache->get_windows().find_key(arrival.record.key);
    }
  }
  return true;
}

bool Stream::close_windows(Arrival& arrival, Ticks watermark, std::int64_t added_count) {
  Timeline& timeline = *arrival.time.timeline;
  WindowCache& cache = arrival.cache != nullptr ? *arrival.cache : store_.get_cache(timeline);
  KeyState* key = has_key_watermark(arrival) ? arrival.key : nullptr;
  try {
    const std::int64_t remaining_count = std::max<std::int64_t>(
        arrival.buffered_count - cache.get_windows().count_expiring(key, watermark), 0);
    if (!has_capacity(timeline, remaining_count, added_count)) return false;
    store_.mark_cache_changed();
    cache.get_windows().start_closing(key, watermark);
    arrival.buffered_count = remaining_count;
    write_closed_windows(arrival, cache, watermark);
    return true;
  } catch (...) {
    store_.invalidate_cache();  // Freeing it now would delay an interrupt.
    throw;
  }
}

void Stream::write_closed_windows(const Arrival& arrival, WindowCache& cache, Ticks watermark) {
  Timeline& timeline = *arrival.time.timeline;
  const auto write_rows = [&] {
    store_.set_last_rowid(
        window_writer_.write_rows(cache.get_windows(), timeline, store_.get_state().last_rowid));
    if (definition_.expires_in_order()) {
      cache.delete_chunks_before(timeline.find_frontier(watermark).previous_start);
    }
  };
  if (window_writer_.stage_rows(cache.get_windows())) {
    write_rows();
    if (!has_key_watermark(arrival)) store_.set_closed_through(watermark);
    return;
  }
  store_.run_atomically([&] {
    store_state_for_triggers(arrival, watermark);
    write_rows();
  });
}

void Stream::store_state_for_triggers(const Arrival& arrival, Ticks watermark) {
  store_.raise_watermark(arrival.time.timeline->get_axis(), watermark);
  store_.write_buffered_count(arrival.buffered_count);
  if (has_key_watermark(arrival)) {
    store_.append_applied_record({.kind = Record::Kind::kWatermark,
                                  .time = watermark,
                                  .key = arrival.record.key,
                                  .key_watermark = watermark,
                                  .payload = {}});
  } else {
    store_.set_closed_through(watermark);
  }
  store_.flush();
}

}  // namespace hopper
