#include "series/series_writer.h"

#include <algorithm>

#include "support/hash.h"

namespace hopper {
namespace {

std::size_t sum_chunk_sizes(ByteLog::Reader chunks) {
  std::size_t size = 0;
  for (std::string_view bytes; !(bytes = chunks.next()).empty();) size += bytes.size();
  return size;
}

}  // namespace

void SeriesWriter::reserve_more(std::size_t key_count) {
  keys_.reserve_more(key_count, interrupt_);
  log_.reserve_more(key_count, interrupt_);
}

void SeriesWriter::add_key(std::uint32_t id) {
  keys_size_ += get_encoded_size(keys_[id]) + 2;
  log_.add_key(id);
}

std::size_t SeriesWriter::finish() {
  batch_.flush(*this);
  // Each of a key's two varints has at most four bytes more than the minimum.
  return get_min_encoded_size() + 8 * keys_.size();
}

std::size_t SeriesWriter::write(char* out) const {
  char* const body = out + kSeriesHeaderSize;
  char* next = body;
  const RadixArgsort order = keys_.sort_ids(interrupt_);
  for (std::size_t rank = 0; rank < keys_.size(); ++rank) {
    const std::uint32_t key = order[rank];
    next = put_varint(put_value(next, keys_[key]), log_.get_event_count(key));
    next = put_varint(next, sum_chunk_sizes(log_.read_bytes(key)));
    interrupt_.record_work(8);
    ByteLog::Reader chunks = log_.read_bytes(key);
    for (std::string_view bytes; !(bytes = chunks.next()).empty();) {
      next = std::ranges::copy(bytes, next).out;
      interrupt_.record_work(bytes.size() / 8 + 8);
    }
  }

  std::uint64_t hash = 0;
  const std::string_view keys(body, next);
  interrupt_.for_each_slice(0, (keys.size() + 7) / 8, [&](std::size_t first, std::size_t last) {
    hash = hash_bytes(keys.substr(8 * first, 8 * (last - first)), hash);
  });
  SeriesTimes times = SeriesTimes::kNone;
  if (const std::optional<bool> is_text = log_.has_text_times()) {
    times = *is_text ? SeriesTimes::kText : SeriesTimes::kNumbers;
  }
  const auto length = static_cast<std::size_t>(next - out);
  out = put_fixed(put_fixed(std::ranges::copy(kSeriesMagic, out).out, kSeriesVersion), times);
  put_fixed(put_fixed(out, std::uint64_t{length}), hash);
  return length;
}

}  // namespace hopper
