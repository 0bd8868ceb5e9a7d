#include "measure/min_key_queue.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "numeric/undefined.h"
#include "support/bytes.h"

namespace hopper {
namespace {

ByteReader read_log(std::span<const char> log) {
  return {std::string_view(log.data(), log.size()), "the queue of rows is corrupt"};
}

}  // namespace

void MinKeyQueue::add_row(Int128 key, Value value) {
  const bool is_selected = log_.empty() || is_newer_selected(key, selected_key_);
  const std::size_t offset = log_.size();
  log_.resize(offset + kMaxVarintSize + get_encoded_size(value));
  char* value_start = put_signed_varint(&log_[offset], key - last_logged_key_);
  last_logged_key_ = key;
  if (is_selected) {
    selected_key_ = key;
    selected_offset_ = static_cast<std::size_t>(value_start - log_.data());
  }
  log_.resize(static_cast<std::size_t>(put_value(value_start, value) - log_.data()));
}

void MinKeyQueue::remove_row(Int128 key, Value value) {
  const auto is_match = [&](const Row& row) { return row.key == key && row.value.view() == value; };
  if (!older_rows_.empty() && is_match(older_rows_.back())) return older_rows_.pop_back();
  decode_log();
  const auto match = std::ranges::find_if(older_rows_.rbegin(), older_rows_.rend(), is_match);
  if (match == older_rows_.rend()) fail_unbalanced_frame();
  older_rows_.erase(std::prev(match.base()));
  update_selected_indexes();
}

Value MinKeyQueue::get_selected_value() const {
  if (!older_rows_.empty()) {
    const Row& older = older_rows_[older_rows_.back().selected_index];
    if (log_.empty() || !is_newer_selected(selected_key_, older.key)) return older.value.view();
  }
  return log_.empty() ? Value() : read_log(std::span(log_).subspan(selected_offset_)).value();
}

void MinKeyQueue::decode_log() {
  std::ranges::reverse(older_rows_);
  Int128 key = 0;
  for (ByteReader reader = read_log(log_); !reader.done(); interrupt_.record_work(4)) {
    key += reader.signed_varint();
    older_rows_.push_back({.key = key, .value = OwnedValue(reader.value())});
  }
  std::ranges::reverse(older_rows_);
  log_.clear();
  last_logged_key_ = 0;
}

void MinKeyQueue::update_selected_indexes() {
  std::size_t selected = 0;
  interrupt_.for_each(0, older_rows_.size(), [&](std::size_t index) {
    if (!is_newer_selected(older_rows_[selected].key, older_rows_[index].key)) selected = index;
    older_rows_[index].selected_index = selected;
  });
}

}  // namespace hopper
