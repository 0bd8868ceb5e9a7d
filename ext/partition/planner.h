#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "partition/equality_index.h"
#include "partition/layout.h"

namespace hopper {

/// xBestIndex for a window_partition table, and the plans that it has made.
///
/// `idxNum` is an index into the plans. `idxStr` is the number of the plan's batch: the plans that
/// were made with no scan between them, which include all of one statement. So the first cursor of
/// a statement can copy the columns that the others need.
class Planner {
 public:
  struct Plan {
    std::uint64_t used_columns;
    std::vector<EqualityTerm> terms;  ///< One for each xFilter argument.

    bool operator==(const Plan&) const = default;
  };

  void plan_scan(sqlite3* db, const Layout& layout, sqlite3_index_info& info);

  /// The result stays at its address.
  [[nodiscard]] const Plan& get_plan(int plan_number) const {
    return plans_[static_cast<std::size_t>(plan_number)];
  }

  /// Ends the current batch, and returns a superset of the columns of the plan's statement.
  std::uint64_t get_statement_columns(const char* plan_text);

 private:
  std::deque<Plan> plans_;
  std::uint64_t batch_count_ = 0;
  bool is_batch_open_ = false;
  std::array<std::uint64_t, 64> columns_by_batch_{};  // A ring of the latest batches.
  std::uint64_t columns_of_all_batches_ = 0;
};

}  // namespace hopper
