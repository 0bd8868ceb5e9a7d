#include "stream/retention.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "support/buffer.h"

namespace hopper {

Retention::Retention(sqlite3* db, const TableName& windows, bool is_indexed)
    : select_ascending_(db, std::format("SELECT _rowid_, window_end FROM {} ORDER BY {}",
                                        windows.sql(), is_indexed ? "window_end" : "_rowid_")),
      delete_row_(db, std::format("DELETE FROM {} WHERE _rowid_ = ?1", windows.sql())) {
  if (is_indexed) select_newest_.emplace(db, "SELECT max(window_end) FROM " + windows.sql());
}

Ticks Retention::read_newest_end(const Timeline& timeline) {
  Ticks newest_end = -kFarFuture;
  if (!select_newest_) return newest_end;
  select_newest_->query({}, [&](const Statement& row) {
    newest_end = timeline.read_stored_time(row[0]).value_or(-kFarFuture);
  });
  return newest_end;
}

void Retention::delete_expired_rows(const Timeline& timeline, const Interval& retention,
                                    Window written_ends) {
  newest_end_ = std::max(newest_end_ ? *newest_end_ : read_newest_end(timeline), written_ends.end);
  oldest_end_ = std::min(oldest_end_, written_ends.start);
  const Ticks min_end = retention.subtract_from(*newest_end_);
  if (oldest_end_ >= min_end) return;

  // Rows are deleted after the scan, because a trigger on DELETE may change the table.
  Buffer<std::int64_t> rowids;
  {
    const absl::Cleanup reset = [this] { sqlite3_reset(select_ascending_.handle()); };
    while (oldest_end_ < min_end && select_ascending_.step()) {
      const std::optional<Ticks> end = timeline.read_stored_time(select_ascending_[1]);
      if (!end) continue;
      oldest_end_ = *end;
      if (*end < min_end) rowids.push_back(select_ascending_[0].as_integer());
    }
  }
  for (const std::int64_t rowid : rowids) delete_row_.run({Value::integer(rowid)});
}

}  // namespace hopper
