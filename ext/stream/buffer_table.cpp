#include "stream/buffer_table.h"

#include <algorithm>

#include "stream/table_names.h"

namespace hopper {

BufferTable::BufferTable(sqlite3* db, const TableName& stream)
    : db_(db), table_(get_stream_table_name(stream, kBufferSuffix)) {}

void BufferTable::create() {
  Statement(db_, std::format("CREATE TABLE {}(id INTEGER PRIMARY KEY, events BLOB)", table_.sql()))
      .run();
}

std::size_t BufferTable::get_preferred_chunk_size() const {
  constexpr std::size_t kChunkSize = 32'000;
  return std::min(kChunkSize, get_max_chunk_size());
}

std::size_t BufferTable::get_max_chunk_size() const {
  constexpr int kRowOverhead = 16;
  return static_cast<std::size_t>(
      std::max(sqlite3_limit(db_, SQLITE_LIMIT_LENGTH, -1) - kRowOverhead, 0));
}

std::int64_t BufferTable::append_chunk(std::string_view bytes, std::optional<std::int64_t> id) {
  // With OR FAIL, SQLite opens no statement journal, which would call xSavepoint.
  if (!append_) {
    append_.emplace(db_, std::format("INSERT OR FAIL INTO {} VALUES (?1, ?2)", table_.sql()));
  }
  append_->run({id ? Value::integer(*id) : Value(), Value::blob(bytes)});
  return sqlite3_last_insert_rowid(db_);
}

void BufferTable::read_chunks(std::int64_t after_id, std::int64_t last_id,
                              const std::function<void(std::int64_t, Value)>& visit) {
  if (!read_) {
    read_.emplace(db_,
                  std::format("SELECT id, events FROM {} WHERE id > ?1 AND id <= ?2 ORDER BY id",
                              table_.sql()));
  }
  read_->query({Value::integer(after_id), Value::integer(last_id)},
               [&visit](const Statement& row) { visit(row[0].as_integer(), row[1]); });
}

Statement BufferTable::select_chunks() const {
  return {db_,
          std::format("SELECT events FROM {0} WHERE id <= (SELECT max(id) FROM {0}) ORDER BY id",
                      table_.sql())};
}

void BufferTable::delete_chunks_through(std::int64_t id) {
  if (!delete_) delete_.emplace(db_, std::format("DELETE FROM {} WHERE id <= ?1", table_.sql()));
  delete_->run({Value::integer(id)});
}

// SQLite has no setter for the count. This is linear in the rows that the user's last statement
// changed, and runs at most once after each insert into the stream.
std::int64_t BufferTable::restore_change_count(int count) {
  const std::int64_t id = append_chunk("");
  try {
    if (!replace_) {
      replace_.emplace(db_, std::format("WITH RECURSIVE n(i) AS (SELECT 1 WHERE ?2 > 0 UNION ALL "
                                        "SELECT i + 1 FROM n WHERE i < ?2) "
                                        "REPLACE INTO {} SELECT ?1, x'' FROM n",
                                        table_.sql()));
    }
  } catch (const SqliteError& error) {
    // A host that forbids recursive queries must still be able to commit.
    if (error.code() != SQLITE_AUTH && error.code() != SQLITE_ERROR) throw;
    return id;
  }
  replace_->run({Value::integer(id), Value::integer(count)});
  return id;
}

}  // namespace hopper
