#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stream/record.h"
#include "stream/stream_store.h"

namespace hopper {

struct ParsedTime {
  Timeline* timeline = nullptr;
  Ticks ticks = 0;
  /// What the stream's type of times is once this one has been accepted.
  TimeType time_type = TimeType::kNone;
  RawTime raw;
};

/// Reads and checks the columns of an inserted row. Each method throws an `Error` for a value that
/// cannot be read, and changes nothing in the stream.
class EventReader {
 public:
  /// Both outlive the reader.
  EventReader(const StreamDefinition& definition, StreamStore& store);

  /// The time of an event or a heartbeat.
  ParsedTime read_insert_time(Value time);

  /// Sets the key and the payload of `record`, which are valid until the next call.
  void read_columns(std::span<const Value> row, Record& record);

  // Of the last row.
  [[nodiscard]] std::span<const Value> get_operands() const { return operands_; }
  /// `StreamState::sketch_kinds` once it has been accepted; empty if that does not change.
  [[nodiscard]] const std::string& get_new_sketch_kinds() const { return new_sketch_kinds_; }

 private:
  void check_sketch(std::size_t input_index);

  const StreamDefinition& definition_;
  StreamStore& store_;
  std::vector<Value> keys_;
  std::vector<Value> inputs_;
  std::vector<Value> operands_;
  ValueEncoder key_encoder_;
  ValueEncoder input_encoder_;
  std::string new_sketch_kinds_;
};

}  // namespace hopper
