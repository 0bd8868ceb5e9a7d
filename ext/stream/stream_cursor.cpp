#include "stream/stream_cursor.h"

#include <algorithm>

#include "scan/equality.h"
#include "stream/scan_plan.h"

namespace hopper {

void StreamCursor::start_scan(int plan, const char* plan_text, Arguments arguments) {
  is_empty_scan_ = plan == kEmptyPlan;
  if (is_empty_scan_) return;
  if (!has_stored_rows_) {
    const bool is_repeated = reader_ != nullptr;
    reader_ = create_reader();
    if (is_repeated) store_rows();
  }
  rowid_ = 0;
  conditions_.reset(reader_->get_axis(), reader_->has_times());
  add_time_conditions(plan_text, arguments, conditions_);
  if (!has_stored_rows_) return;
  if (plan < kFirstKeyPlan || !select_by_key(static_cast<std::size_t>(plan - kFirstKeyPlan),
                                             arguments[arguments.size() - 1])) {
    select_by_start(conditions_.get_filter().starts);
  }
}

void StreamCursor::store_rows() {
  ValueEncoder encoder;
  stored_rows_.clear();
  indexes_by_start_.clear();
  while (const WindowRow* row = reader_->read_row()) {
    if (stored_rows_.size() == UINT32_MAX) throw std::bad_alloc();
    const std::string_view bytes = encoder.encode(row->values);
    char* copy = arena_.allocate(bytes.size());
    std::ranges::copy(bytes, copy);
    indexes_by_start_.push_back(static_cast<std::uint32_t>(stored_rows_.size()));
    stored_rows_.push_back({row->bounds, {copy, bytes.size()}});
    decoded_row_.values.resize(row->values.size());
  }
  std::ranges::stable_sort(indexes_by_start_, {}, [this](std::uint32_t index) {
    interrupt_.record_work(1);
    return stored_rows_[index].bounds.start;
  });
  has_stored_rows_ = true;
}

bool StreamCursor::select_by_key(std::size_t column_index, Value value) {
  const EqualityHasher hasher(SourceColumn(), "BINARY");
  const std::optional<std::uint64_t> hash = hasher.hash_lookup_value(value);
  if (!hash) return false;
  if (!indexes_by_key_.contains(column_index)) {
    Buffer<std::uint64_t> hashes(stored_rows_.size());
    interrupt_.for_each(0, hashes.size(), [&](std::size_t i) {
      decode_values(stored_rows_[i].encoded_values, decoded_row_.values);
      hashes[i] = hasher.hash_stored_value(decoded_row_.values[column_index]);
    });
    indexes_by_key_.try_emplace(column_index, hashes, interrupt_);
  }
  key_matches_.clear();
  indexes_by_key_.at(column_index).find_items(*hash, key_matches_);
  candidates_ = key_matches_;
  return true;
}

void StreamCursor::select_by_start(Window starts) {
  const auto find_first = [this](Ticks time) {
    return std::ranges::lower_bound(indexes_by_start_, time, {}, [this](std::uint32_t index) {
      return stored_rows_[index].bounds.start;
    });
  };
  candidates_ = {find_first(starts.start), find_first(std::max(starts.start, starts.end))};
}

bool StreamCursor::next() {
  if (is_empty_scan_) return false;
  if (!has_stored_rows_) {
    do {
      row_ = reader_->read_row();
      ++rowid_;
    } while (row_ != nullptr && !conditions_.matches(row_->bounds));
    return row_ != nullptr;
  }
  while (!candidates_.empty()) {
    interrupt_.record_work(1);
    const StoredRow& stored = stored_rows_[candidates_.front()];
    rowid_ = std::int64_t{candidates_.front()} + 1;
    candidates_ = candidates_.subspan(1);
    if (!conditions_.matches(stored.bounds)) continue;
    decoded_row_.bounds = stored.bounds;
    decode_values(stored.encoded_values, decoded_row_.values);
    row_ = &decoded_row_;
    return true;
  }
  return false;
}

}  // namespace hopper
