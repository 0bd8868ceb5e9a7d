// Comparisons with window bounds and event times. A text bound compares with a text time as a time,
// so the table decides these conditions, and SQLite does not check them again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sqlite/api.h"
#include "support/value.h"
#include "time/axis.h"
#include "window/window_plan.h"

namespace hopper {

enum class BoundColumn : std::uint8_t {
  kStart,
  kEnd,
  kTime,  ///< Of a row whose two bounds are its time.
  // SQLite decides the conditions on the next three, which only narrow the filter.
  kStartEpoch,
  kEndEpoch,
  kSourceTime,  ///< A numeric column that the row's time was read from.
};

struct BoundConstraint {
  BoundColumn column = BoundColumn::kStart;
  std::uint8_t op = 0;  ///< A SQLITE_INDEX_CONSTRAINT code.

  [[nodiscard]] bool is_equality() const {
    return op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS;
  }
  [[nodiscard]] bool is_inequality() const {
    return op == SQLITE_INDEX_CONSTRAINT_NE || op == SQLITE_INDEX_CONSTRAINT_ISNOT;
  }
  bool operator==(const BoundConstraint&) const = default;
};

/// For xBestIndex: if the constraint at `index`, which is on `column`, is a usable comparison, has
/// its value passed to xFilter as argument `position`, from 0.
std::optional<BoundConstraint> claim_bound_constraint(sqlite3_index_info& info, int index,
                                                      BoundColumn column, std::size_t position);

/// The claimed constraints of one scan, with their values.
class BoundConditions {
 public:
  /// Removes all conditions. The axis outlives them. `has_times` is false if the axis was chosen
  /// without seeing a time; no comparison is an error then.
  void reset(const Axis& axis, bool has_times = true) {
    axis_ = &axis;
    has_times_ = has_times;
    filter_ = {};
    row_checks_.clear();
  }

  /// An error if text would be compared with a number.
  void add(BoundConstraint constraint, Value value);

  /// Contains every row that `matches`.
  [[nodiscard]] const BoundFilter& get_filter() const { return filter_; }

  /// Whether a row within the filter can still fail `matches`.
  [[nodiscard]] bool needs_row_checks() const { return !row_checks_.empty(); }

  [[nodiscard]] bool matches(Window bounds) const;

 private:
  struct RowCheck {
    BoundConstraint constraint;
    std::optional<Ticks> time;  ///< If set, replaces `value`.
    OwnedValue value;
  };

  void add_text_comparison(BoundConstraint constraint, Value value);
  void narrow_by_number(BoundConstraint constraint, Value number);
  void narrow(BoundConstraint constraint, Ticks time, Ticks margin);
  [[noreturn]] void fail_mixed_comparison(BoundConstraint constraint, Value value) const;

  const Axis* axis_ = nullptr;
  bool has_times_ = false;
  BoundFilter filter_;
  std::vector<RowCheck> row_checks_;
};

}  // namespace hopper
