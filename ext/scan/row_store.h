#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "events/byte_log.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "support/interrupt_checker.h"

namespace hopper {

/// Encoded rows, kept by group in the order of their arrival. Past 256 MiB they move to a private
/// temporary database, which SQLite puts with its other temporary files.
class RowStore {
 public:
  RowStore();
  RowStore(const RowStore&) = delete;
  RowStore& operator=(const RowStore&) = delete;
  ~RowStore();

  /// Where to write a row of exactly `bytes` bytes, at least one.
  char* append(std::uint32_t group, std::size_t bytes, InterruptChecker& interrupt) {
    if (arena_.get_used_size() > kMaxMemorySize) spill(interrupt);
    ByteLog& log = get_log(group);
    char* out = log.reserve(bytes, arena_);
    log.commit(out + bytes);
    return out;
  }

  void reserve_more(std::size_t groups, InterruptChecker& interrupt) {
    hopper::reserve_more(logs_, groups, interrupt);
  }

  ByteLog& get_log(std::uint32_t group) {
    while (group >= logs_.size()) logs_.emplace_back();
    return logs_[group];
  }

  static constexpr std::size_t kPrefetchGroupCount = 32;

  /// Fetches the first rows of these groups side by side, so that the cache misses overlap.
  void prefetch(std::span<const std::uint32_t> groups) const;

  /// Identifies a chunk, or the part of it from some row on. Valid until the next `append`.
  struct RowAddress {
    static constexpr std::uint32_t kInMemory = UINT32_MAX;

    const char* bytes = nullptr;  ///< In memory only.
    std::uint32_t spilled_chunk = kInMemory;
    std::uint32_t size = 0;  ///< From the row to the end of its chunk.
  };

  /// Goes through a group's rows, several at a time.
  class Reader {
   public:
    Reader() = default;
    Reader(RowStore& store, std::uint32_t group);

    /// Whole rows, valid until the next call. Empty at the end.
    std::string_view next();

    /// The address of `tail`, a suffix of the last result of `next`.
    [[nodiscard]] RowAddress get_address(std::string_view tail) const;

    /// The bytes at an address in this group, valid until the next call.
    std::string_view read_at(const RowAddress& address);

   private:
    RowStore* store_ = nullptr;
    std::int64_t next_id_ = 0;
    std::int64_t last_id_ = -1;
    std::string copy_;
    ByteLog::Reader in_memory_;
  };

 private:
  static constexpr std::size_t kMaxMemorySize = 256U << 20;

  struct File;

  void spill(InterruptChecker& interrupt);

  Arena arena_;
  Buffer<ByteLog> logs_;
  std::unique_ptr<File> file_;
};

}  // namespace hopper
