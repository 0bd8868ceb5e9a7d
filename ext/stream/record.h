// The records in a chunk of NAME_buffer. docs/stream-format.md specifies their bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stream/stream_definition.h"
#include "support/bytes.h"
#include "time/axis.h"

namespace hopper {

struct Record {
  enum class Kind : std::uint8_t {
    kEvent,
    kPartial,      ///< The partial aggregates of the slice that holds `time`.
    kExpiredTime,  ///< `time` is that of the key's newest event in no open window.
    kWatermark,    ///< Nothing but `key_watermark`.
  };

  Kind kind = Kind::kEvent;
  Ticks time = 0;
  std::string_view key;  ///< Its values, as `put_value` encodes them.
  std::optional<Ticks> key_watermark;
  /// An event's inputs, as `put_value` encodes them; or the serialized partial aggregates.
  std::string_view payload;
};

/// A reusable buffer for the bytes of some values.
class ValueEncoder {
 public:
  /// The result is valid until the next call.
  [[gnu::always_inline]] std::string_view encode(std::span<const Value> values) {
    std::size_t max_size = values.size() * (1 + kMaxVarintSize);
    for (const Value& value : values) max_size += value.has_bytes() ? value.bytes().size() : 0;
    if (max_size > bytes_.size()) bytes_.resize(max_size);
    char* end = bytes_.data();
    for (const Value& value : values) end = put_value(end, value);
    return {bytes_.data(), end};
  }

 private:
  std::string bytes_;
};

/// Fills `values` from the start of `bytes`.
void decode_values(std::string_view bytes, std::span<Value> values);

class ChunkWriter {
 public:
  explicit ChunkWriter(const StreamDefinition& definition);

  /// An upper bound on the bytes that `append` adds.
  static std::size_t get_max_size(const Record& record) {
    return 1 + 3 * kMaxVarintSize + record.key.size() + record.payload.size();
  }

  void append(const Record& record);

  [[nodiscard]] std::string_view get_bytes() const { return {bytes_.data(), size_}; }

  void clear() {
    size_ = 0;
    previous_time_ = 0;
  }

 private:
  bool is_untagged_;
  std::string bytes_;
  std::size_t size_ = 0;
  Ticks previous_time_ = 0;
};

class ChunkReader {
 public:
  /// Both outlive the reader.
  ChunkReader(const StreamDefinition& definition, const Axis& axis);

  /// The bytes of `chunk` outlive its records.
  void start_chunk(Value chunk);

  /// The next record, valid until the next call; or null. An error for corrupt bytes.
  const Record* read_record();

  /// Of the last record, if that is an event.
  [[nodiscard]] std::span<const Value> get_inputs() const { return inputs_; }

 private:
  Ticks read_time_after(Ticks base);
  std::string_view read_values(std::span<Value> values);
  void read_untagged_event();

  const Axis& axis_;
  bool is_untagged_;
  bool has_single_value_;
  std::string_view chunk_;
  ByteReader reader_;
  Record record_;
  std::vector<Value> keys_;
  std::vector<Value> inputs_;
};

}  // namespace hopper
