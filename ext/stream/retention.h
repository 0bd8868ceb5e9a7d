#pragma once

#include <optional>

#include "sqlite/names.h"
#include "sqlite/statement.h"
#include "stream/timeline.h"

namespace hopper {

/// Deletes the rows of NAME_windows that are older than `retention=`. It compares bounds as times,
/// since their text does not sort that way across a change of offset.
class Retention {
 public:
  /// Rows are in the order of their ends by rowid, or else `is_indexed` by `window_end`.
  Retention(sqlite3* db, const TableName& windows, bool is_indexed);

  /// `written_ends` is the range of the ends just written, both included.
  void delete_expired_rows(const Timeline& timeline, const Interval& retention,
                           Window written_ends);

  /// The table may have been changed by a rollback or by another connection.
  void invalidate_cached_ends() noexcept {
    oldest_end_ = -kFarFuture;
    newest_end_.reset();
  }

 private:
  Ticks read_newest_end(const Timeline& timeline);

  Statement select_ascending_;
  std::optional<Statement> select_newest_;
  Statement delete_row_;
  Ticks oldest_end_ = -kFarFuture;  // A lower bound.
  std::optional<Ticks> newest_end_;
};

}  // namespace hopper
