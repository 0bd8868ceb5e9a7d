#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "sqlite/names.h"
#include "sqlite/statement.h"

namespace hopper {

/// The SQL on NAME_buffer, a log of chunks. Ids only rise, and are consecutive except before a
/// checkpoint, so a connection can tell which chunks it has yet to read.
class BufferTable {
 public:
  BufferTable(sqlite3* db, const TableName& stream);

  void create();

  /// The most bytes that a chunk should have, and the most that SQLite allows.
  [[nodiscard]] std::size_t get_preferred_chunk_size() const;
  [[nodiscard]] std::size_t get_max_chunk_size() const;

  /// Returns the chunk's id. Without `id`, that is the next one.
  std::int64_t append_chunk(std::string_view bytes, std::optional<std::int64_t> id = std::nullopt);

  /// Calls `visit(id, chunk)` in order, for the ids in (`after_id`, `last_id`].
  void read_chunks(std::int64_t after_id, std::int64_t last_id,
                   const std::function<void(std::int64_t, Value)>& visit);

  /// A statement for the chunks that exist now, in order.
  [[nodiscard]] Statement select_chunks() const;

  void delete_chunks_through(std::int64_t id);

  /// Sets `changes()` to `count`, by appending an empty chunk and replacing it that many times.
  /// Returns its id.
  std::int64_t restore_change_count(int count);

 private:
  sqlite3* db_;
  TableName table_;
  std::optional<Statement> append_, read_, delete_, replace_;
};

}  // namespace hopper
