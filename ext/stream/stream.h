#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "stream/event_reader.h"
#include "stream/stream_store.h"
#include "stream/window_writer.h"

namespace hopper {

/// An event that cannot be counted, thrown before anything has changed.
class RejectedEventError : public Error {
 public:
  using Error::Error;
};

/// One stream on one connection: it accepts events, heartbeats and commands, and closes windows.
class Stream {
 public:
  /// `definition` outlives the stream.
  Stream(sqlite3* db, const TableName& name, const StreamDefinition& definition);

  /// `row` has the visible columns of NAME.
  void add_event(std::span<const Value> row);
  void add_heartbeat(Value time);
  /// `command` is `option=value`.
  void run_command(Value command);

  StreamStore& get_store() { return store_; }

  /// The tables may have been changed by a rollback or by another connection.
  void invalidate_state() noexcept;

  /// Finalizes the statements that may hold triggers; after an error, all on the user's tables.
  void release_triggers(bool has_failed) noexcept;

 private:
  /// An event or a heartbeat on its way into the stream.
  struct Arrival {
    ParsedTime time;
    Slice slice;
    Record record;
    WindowCache* cache = nullptr;     ///< Null where events expire in order.
    KeyState* key = nullptr;          ///< In `cache`, if the key has state.
    Ticks closed_through = 0;         ///< For its key.
    std::int64_t buffered_count = 0;  ///< Without this arrival; closing windows lowers it.
  };

  struct Rejection {
    std::string_view reason;
    std::string message;
  };

  // Admission, in stream.cpp.
  void prepare_insert();
  void find_key_state(Arrival& arrival);
  [[nodiscard]] bool is_late(const Arrival& arrival) const;
  static void retry_repeated_time(Arrival& arrival);
  /// The machine's clock if `max_ahead=` applies and the time is later, and otherwise the time.
  Ticks limit_to_clock(const ParsedTime& time);
  void admit_event(Arrival& arrival, Ticks watermark, std::span<const Value> row);
  void store_event(Arrival& arrival, bool is_buffered, std::int64_t added_count);
  void accept_time_type(TimeType type);
  void reject_event(const Rejection& rejection, std::span<const Value> row);
  [[nodiscard]] Rejection describe_late(const Arrival& arrival, Value time) const;
  [[nodiscard]] Rejection describe_full(const StreamOptions& options, Value time) const;
  static Rejection describe_ahead(const StreamOptions& options, Value time);

  // Closing, in stream_closing.cpp. Each returns false, with nothing changed, if the buffer would
  // then have no capacity for `added_count` more.
  bool advance_watermark(Arrival& arrival, Ticks watermark, std::int64_t added_count);
  bool close_windows(Arrival& arrival, Ticks watermark, std::int64_t added_count);
  void write_closed_windows(const Arrival& arrival, WindowCache& cache, Ticks watermark);
  void store_state_for_triggers(const Arrival& arrival, Ticks watermark);
  [[nodiscard]] bool has_key_watermark(const Arrival& arrival) const {
    return definition_.has_key_watermarks && arrival.record.kind == Record::Kind::kEvent;
  }

  sqlite3* db_;
  TableName name_;
  const StreamDefinition& definition_;
  StreamStore store_;
  EventReader event_reader_;
  WindowWriter window_writer_;
  std::optional<Statement> insert_reject_;

  // Caches that spare most events a reading of the clock and a search of the grid.
  const Timeline* clock_timeline_ = nullptr;
  Ticks clock_ = 0;
  Ticks next_due_at_ = -kFarFuture;
};

}  // namespace hopper
