#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "scan/statement_analyzer.h"

namespace hopper {

/// Lets all cursors of one table share an object for one execution of one statement. The table owns
/// an ExecutionCache, and each cursor a Handle:
///
///   ExecutionCache::Handle handle_{table.cache};                    // A member of the cursor.
///   Rows& rows = handle_.get<Rows>([&] { return std::make_shared<Rows>(…); });  // In start_scan.
///
/// The object is destroyed with the last cursor that uses it. Each step of a trigger counts as a
/// statement of its own, as it does for an ordinary table.
class ExecutionCache {
 private:
  struct Entry;

 public:
  /// `reader` is the table's own name.
  ExecutionCache(sqlite3* db, TableName reader)
      : db_(db), statement_analyzer_(db, std::move(reader)) {}

  StatementAnalyzer& get_statement_analyzer() { return statement_analyzer_; }

  class Handle {
   public:
    explicit Handle(ExecutionCache& cache);
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    /// The object of this execution. All handles of a cache use one `T`.
    template <class T, class Create>
    T& get(Create create) {
      std::shared_ptr<void>& object = get_slot();
      if (!object) object = create();
      return *static_cast<T*>(object.get());
    }

   private:
    std::shared_ptr<void>& get_slot();

    ExecutionCache& cache_;
    std::shared_ptr<Entry> entry_;
    std::uint64_t step_count_at_open_ = 0;
  };

 private:
  std::shared_ptr<Entry> find_or_add_entry();

  sqlite3* db_;
  StatementAnalyzer statement_analyzer_;
  std::vector<std::weak_ptr<Entry>> entries_;  // Oldest first.
  Handle* last_opened_ = nullptr;              // Until it is first used.
};

}  // namespace hopper
