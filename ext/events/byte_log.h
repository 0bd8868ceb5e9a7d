#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include "support/arena.h"

namespace hopper {

/// Bytes that are only appended to, in a chain of chunks from an arena. Nothing is ever copied, and
/// an empty log takes three words, so that there can be one for each of millions of keys.
class ByteLog {
  struct Chunk {
    Chunk* next;  // From the last chunk, the first.
    std::size_t size;
    char* bytes() { return reinterpret_cast<char*>(this + 1); }
  };

 public:
  /// Where to write at most `bytes` bytes; `commit` is then told where they ended.
  char* reserve(std::size_t bytes, Arena& arena) {
    if (std::cmp_less(limit_ - next_, bytes)) add_chunk(bytes, arena);
    return next_;
  }

  void commit(char* end) { next_ = end; }

  /// Starts fetching the memory that the next `reserve` gives.
  void prefetch() const { __builtin_prefetch(next_, 1); }

  /// The same for later ones. The hardware does not follow many interleaved logs.
  void prefetch_ahead() const {
    constexpr std::ptrdiff_t kDistance = 128;
    if (limit_ - next_ > kDistance) __builtin_prefetch(next_ + kDistance, 1);
  }

  /// Iterates over the chunks in order. What one `reserve` gave is within one chunk.
  class Reader {
   public:
    Reader() = default;
    explicit Reader(const ByteLog& log)
        : log_(&log), chunk_(log.last_ != nullptr ? log.last_->next : nullptr) {}

    /// Empty at the end.
    std::string_view next() {
      if (chunk_ == nullptr) return {};
      const bool is_last = chunk_ == log_->last_;
      const std::string_view bytes(chunk_->bytes(),
                                   is_last ? log_->get_last_chunk_size() : chunk_->size);
      chunk_ = is_last ? nullptr : chunk_->next;
      return bytes;
    }

   private:
    const ByteLog* log_ = nullptr;
    Chunk* chunk_ = nullptr;
  };

 private:
  [[nodiscard]] std::size_t get_last_chunk_size() const {
    return static_cast<std::size_t>(next_ - last_->bytes());
  }

  void add_chunk(std::size_t min_size, Arena& arena) {
    constexpr std::size_t kMaxChunkSize = 8192;
    const auto previous = static_cast<std::size_t>(last_ != nullptr ? limit_ - last_->bytes() : 0);
    const std::size_t preferred_size = previous == 0 ? 32 : previous * 3 / 2 + 96;
    const std::size_t size = std::max(min_size, std::min(preferred_size, kMaxChunkSize));
    auto* chunk = new (arena.allocate(sizeof(Chunk) + size)) Chunk{};
    chunk->next = last_ != nullptr ? last_->next : chunk;
    if (last_ != nullptr) *last_ = {chunk, get_last_chunk_size()};
    last_ = chunk;
    next_ = chunk->bytes();
    limit_ = next_ + size;
  }

  char* next_ = nullptr;
  char* limit_ = nullptr;
  Chunk* last_ = nullptr;
};

}  // namespace hopper
