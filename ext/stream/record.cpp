#include "stream/record.h"

#include <algorithm>
#include <utility>

#include "stream/stream_state.h"

namespace hopper {
namespace {

constexpr std::uint8_t kHasWatermarkFlag = 4;

/// Such a buffer holds only events, each as a time, a double and a key.
bool has_untagged_records(const StreamDefinition& definition) {
  return definition.has_single_value && definition.expires_in_order();
}

char* put_bytes(char* out, std::string_view bytes) { return std::ranges::copy(bytes, out).out; }

}  // namespace

void decode_values(std::string_view bytes, std::span<Value> values) {
  ByteReader reader(bytes, kCorruptStreamMessage);
  for (Value& value : values) value = reader.value();
}

ChunkWriter::ChunkWriter(const StreamDefinition& definition)
    : is_untagged_(has_untagged_records(definition)) {}

void ChunkWriter::append(const Record& record) {
  const std::size_t capacity = size_ + get_max_size(record);
  if (capacity > bytes_.size()) bytes_.resize(2 * capacity);
  char* out = &bytes_[size_];
  if (is_untagged_) {
    out = put_signed_varint(out, record.time - previous_time_);
    // The payload is a NULL, or a type byte and a double.
    out = put_fixed(out, record.payload.size() > 1 ? load<double>(record.payload.data() + 1)
                                                   : Value().nearest_real());
    out = put_bytes(out, record.key);
  } else {
    *out++ = static_cast<char>(std::to_underlying(record.kind) |
                               (record.key_watermark ? kHasWatermarkFlag : 0));
    out = put_bytes(put_signed_varint(out, record.time - previous_time_), record.key);
    if (record.key_watermark) out = put_signed_varint(out, *record.key_watermark - record.time);
    if (record.kind == Record::Kind::kPartial) out = put_varint(out, record.payload.size());
    out = put_bytes(out, record.payload);
  }
  size_ = static_cast<std::size_t>(out - bytes_.data());
  previous_time_ = record.time;
}

ChunkReader::ChunkReader(const StreamDefinition& definition, const Axis& axis)
    : axis_(axis),
      is_untagged_(has_untagged_records(definition)),
      has_single_value_(definition.has_single_value),
      keys_(definition.key_names.size()),
      inputs_(definition.inputs.size()) {}

void ChunkReader::start_chunk(Value chunk) {
  require_intact_stream(chunk.type() == Value::Type::kBlob);
  chunk_ = chunk.bytes();
  reader_ = ByteReader(chunk_, kCorruptStreamMessage);
  record_.time = 0;
}

[[gnu::always_inline]] inline Ticks ChunkReader::read_time_after(Ticks base) {
  const Int128 delta = reader_.signed_varint();
  reader_.require(delta > -kFarFuture && delta < kFarFuture && axis_.is_valid_time(base + delta));
  return base + delta;
}

[[gnu::always_inline]] inline std::string_view ChunkReader::read_values(std::span<Value> values) {
  const std::size_t size_before = reader_.get_remaining_size();
  for (Value& value : values) value = reader_.value();
  return chunk_.substr(chunk_.size() - size_before, size_before - reader_.get_remaining_size());
}

void ChunkReader::read_untagged_event() {
  record_.time = read_time_after(record_.time);
  inputs_[0] = Value::real(reader_.fixed<double>() + 0.0);
  record_.key = read_values(keys_);
}

const Record* ChunkReader::read_record() {
  if (reader_.done()) return nullptr;
  if (is_untagged_) {
    read_untagged_event();
    return &record_;
  }
  const auto tag = reader_.fixed<std::uint8_t>();
  reader_.require(tag < 2 * kHasWatermarkFlag);
  record_.kind = static_cast<Record::Kind>(tag % kHasWatermarkFlag);
  record_.time = read_time_after(record_.time);
  record_.key = read_values(keys_);
  record_.key_watermark.reset();
  if (tag >= kHasWatermarkFlag) record_.key_watermark = read_time_after(record_.time);
  record_.payload = {};
  if (record_.kind == Record::Kind::kEvent) record_.payload = read_values(inputs_);
  reader_.require(!has_single_value_ || !inputs_[0].has_bytes());
  if (record_.kind == Record::Kind::kPartial) record_.payload = reader_.bytes(reader_.varint());
  return &record_;
}

}  // namespace hopper
