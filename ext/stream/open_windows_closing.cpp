// How due windows become rows.

#include <algorithm>
#include <utility>

#include "stream/open_windows.h"

namespace hopper {

void OpenWindows::start_closing(KeyState* key, Ticks watermark) {
  batch_.clear();
  batch_index_ = 0;
  batch_due_at_ = watermark;
  is_closing_all_keys_ = key == nullptr;
  if (is_closing_all_keys_) {
    watermark_ = watermark;
    return;
  }
  key->watermark = watermark;
  if (session_rule_ != nullptr) update_session_due(*key);
  batch_.push_back(key);
}

const WindowRow* OpenWindows::close_next_window() {
  while (true) {
    if (row_key_ != nullptr) finish_window(*std::exchange(row_key_, nullptr));
    if (batch_index_ == batch_.size() && !load_next_batch()) return nullptr;
    interrupt_.record_work(16);
    KeyState& key = *batch_[batch_index_];
    if (key.due_at > batch_due_at_) {
      requeue_or_remove(key);
      ++batch_index_;
      continue;
    }
    row_key_ = &key;
    if (compute_row(key)) return &row_;
  }
}

bool OpenWindows::load_next_batch() {
  batch_index_ = 0;
  batch_.clear();
  while (batch_.empty() && is_closing_all_keys_ && keys_.get_first_queued_at() <= watermark_) {
    batch_due_at_ = keys_.get_first_queued_at();
    keys_.dequeue_first(batch_);
  }
  if (session_rule_ != nullptr) {
    for (KeyState* key : batch_) update_session_due(*key);
  }
  keys_.sort_keys(batch_);
  return !batch_.empty();
}

bool OpenWindows::compute_row(KeyState& key) {
  const Axis& axis = timeline_.get_axis();
  const Ticks first_time =
      std::visit([](auto& series) { return series.get_first_time(); }, key.series)
          .value_or(kFarFuture);
  const Window window = session_rule_ != nullptr ? Window{first_time, key.due_at - 1}
                                                 : timeline_.get_grid()->get_window(key.due_window);
  row_.bounds = window;
  row_.has_events = first_time < key.due_at;
  if (!row_.has_events && !(definition_.writes_empty_rows() && axis.can_write(window.end))) {
    return false;
  }

  const std::span<Value> values(row_.values);
  const std::size_t key_count = definition_.key_names.size();
  decode_values(key.get_encoded_values(), values.first(key_count));
  values[key_count] = axis.write_bound(window.start, start_formatter_);
  values[key_count + 1] = axis.write_bound(window.end, end_formatter_);
  const std::span<Value> results = values.subspan(key_count + 2);
  if (row_.has_events) {
    std::visit([&](auto& series) { series.evaluate_before(key.due_at, results); }, key.series);
  } else {
    std::ranges::transform(definition_.measures, results.begin(), [](const StreamMeasure& measure) {
      const bool is_count = measure.call.definition->result_type == ResultType::kInteger;
      return is_count ? Value::integer(0) : Value();
    });
  }
  return true;
}

void OpenWindows::finish_window(KeyState& key) {
  if (session_rule_ == nullptr) {
    return advance_to_frontier(key, timeline_.get_frontier(key.due_window + 1));
  }
  expire_before(key, key.due_at);
  update_session_due(key);
}

}  // namespace hopper
