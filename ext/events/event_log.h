#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "events/byte_log.h"
#include "events/time_codec.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Events by key id, in the order of their arrival. An event is its time in `TimeCodec`'s encoding,
/// then eight bytes for each cell.
class EventLog {
 public:
  explicit EventLog(std::size_t cell_count) : cells_size_(cell_count * sizeof(double)) {}

  void reserve_more(std::size_t key_count, InterruptChecker& interrupt) {
    hopper::reserve_more(tracks_, key_count, interrupt);
  }

  /// Lists the key, even if it gets no event.
  [[gnu::always_inline]] void add_key(std::uint32_t key) {
    if (key >= tracks_.size()) tracks_.resize(std::size_t{key} + 1);
    // An unconditional store of this bit stalls the load of `event_count` that follows.
    if (!tracks_[key].is_listed) tracks_[key].is_listed = true;
  }

  void prefetch(std::uint32_t key) const {
    prefetch_whole(tracks_[key]);
    tracks_[key].bytes.prefetch();
  }

  /// `key` has been added. An error if text times and numbers mix.
  [[gnu::always_inline]] void append(std::uint32_t key, RawTime time,
                                     std::span<const double> cells) {
    if (has_text_times_ != time.is_text()) set_time_type(time);
    Track& track = tracks_[key];
    char* start = track.bytes.reserve(TimeCodec::kMaxEncodedSize + cells_size_, arena_);
    char* end = track.codec.encode(start, time);
    for (const double cell : cells) end = put_fixed(end, cell);
    track.bytes.commit(end);
    track.bytes.prefetch_ahead();
    ++track.event_count;
    byte_count_ += static_cast<std::size_t>(end - start);
  }

  /// Above every key id.
  [[nodiscard]] std::size_t get_key_id_limit() const { return tracks_.size(); }
  [[nodiscard]] bool has_key(std::uint32_t key) const {
    return key < tracks_.size() && tracks_[key].is_listed;
  }
  [[nodiscard]] std::size_t get_event_count(std::uint32_t key) const {
    return has_key(key) ? tracks_[key].event_count : 0;
  }
  [[nodiscard]] std::size_t get_byte_count() const { return byte_count_; }
  /// Nothing before the first event.
  [[nodiscard]] std::optional<bool> has_text_times() const { return has_text_times_; }

  [[nodiscard]] ByteLog::Reader read_bytes(std::uint32_t key) const {
    return has_key(key) ? ByteLog::Reader(tracks_[key].bytes) : ByteLog::Reader();
  }

  /// Calls `visit(time, cell_bytes)` for each event of the key.
  template <class Visit>
  void for_each_event(std::uint32_t key, InterruptChecker& interrupt, Visit visit) const {
    TimeCodec codec;
    ByteLog::Reader chunks = read_bytes(key);
    for (std::string_view bytes; !(bytes = chunks.next()).empty();) {
      interrupt.record_work(bytes.size() / 8);
      for (ByteReader in(bytes, "the event log is corrupt"); !in.done();) {
        const RawTime time = codec.decode(in);
        visit(time, in.bytes(cells_size_).data());
      }
    }
  }

 private:
  struct Track {
    ByteLog bytes;
    TimeCodec codec;
    std::size_t event_count : sizeof(std::size_t) * 8 - 1 = 0;
    std::size_t is_listed : 1 = 0;
  };

  void set_time_type(RawTime time) {
    if (has_text_times_) fail_mixed_times(time);
    has_text_times_ = time.is_text();
  }

  std::size_t cells_size_;
  Buffer<Track> tracks_;
  Arena arena_;
  std::size_t byte_count_ = 0;
  std::optional<bool> has_text_times_;
};

}  // namespace hopper
