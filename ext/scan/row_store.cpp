#include "scan/row_store.h"

#include <algorithm>
#include <array>

#include "sqlite/statement.h"

namespace hopper {
namespace {

// A chunk's id is its group, followed by a running number of this many bits.
constexpr int kChunkBits = 31;
constexpr std::int64_t kChunkMask = (std::int64_t{1} << kChunkBits) - 1;

struct Close {
  void operator()(sqlite3* db) const { sqlite3_close(db); }
};

std::unique_ptr<sqlite3, Close> open_temporary_database() {
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2("", &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  std::unique_ptr<sqlite3, Close> db(handle);
  check_result(handle, code);
  check_result(handle, sqlite3_exec(handle,
                                    "PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; BEGIN;"
                                    "CREATE TABLE chunks(id INTEGER PRIMARY KEY, bytes BLOB)",
                                    nullptr, nullptr, nullptr));
  return db;
}

}  // namespace

struct RowStore::File {
  std::unique_ptr<sqlite3, Close> db = open_temporary_database();
  Statement insert{db.get(), "INSERT INTO chunks VALUES (?1, ?2)"};
  Statement select{db.get(),
                   "SELECT id, bytes FROM chunks WHERE id BETWEEN ?1 AND ?2 ORDER BY id LIMIT 1"};
  std::int64_t chunk_count = 0;
};

RowStore::RowStore() = default;
RowStore::~RowStore() = default;

void RowStore::spill(InterruptChecker& interrupt) {
  if (!file_) file_ = std::make_unique<File>();
  for (std::size_t group = 0; group < logs_.size(); ++group) {
    ByteLog::Reader chunks(logs_[group]);
    for (std::string_view bytes; !(bytes = chunks.next()).empty();) {
      const std::int64_t id = static_cast<std::int64_t>(group) << kChunkBits | file_->chunk_count++;
      file_->insert.run({Value::integer(id), Value::blob(bytes)});
      interrupt.record_work(bytes.size() / 8 + 100);
    }
  }
  std::ranges::fill(logs_, ByteLog());
  arena_ = Arena();
}

void RowStore::prefetch(std::span<const std::uint32_t> groups) const {
  std::array<ByteLog::Reader, kPrefetchGroupCount> readers;
  const std::size_t count = std::min(groups.size(), readers.size());
  for (std::size_t i = 0; i < count; ++i) readers[i] = ByteLog::Reader(logs_[groups[i]]);
  for (int chunk = 0; chunk < 3; ++chunk) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view bytes = readers[i].next();
      __builtin_prefetch(bytes.data() + bytes.size() / 2);
    }
  }
}

RowStore::Reader::Reader(RowStore& store, std::uint32_t group)
    : store_(&store), in_memory_(store.logs_[group]) {
  if (!store.file_) return;
  next_id_ = std::int64_t{group} << kChunkBits;
  last_id_ = next_id_ | kChunkMask;
}

std::string_view RowStore::Reader::next() {
  if (next_id_ <= last_id_) {
    copy_.clear();
    store_->file_->select.query({Value::integer(next_id_), Value::integer(last_id_)},
                                [this](const Statement& row) {
                                  next_id_ = row[0].as_integer() + 1;
                                  copy_ = row[1].bytes();
                                });
    if (!copy_.empty()) return copy_;
    last_id_ = -1;
  }
  return in_memory_.next();
}

RowStore::RowAddress RowStore::Reader::get_address(std::string_view tail) const {
  const auto size = static_cast<std::uint32_t>(tail.size());
  if (last_id_ < 0) return {tail.data(), RowAddress::kInMemory, size};
  return {nullptr, static_cast<std::uint32_t>((next_id_ - 1) & kChunkMask), size};
}

std::string_view RowStore::Reader::read_at(const RowAddress& address) {
  if (address.spilled_chunk == RowAddress::kInMemory) return {address.bytes, address.size};
  next_id_ = (last_id_ & ~kChunkMask) | address.spilled_chunk;
  const std::string_view chunk = next();
  return chunk.substr(chunk.size() - address.size);
}

}  // namespace hopper
