#include "query/bound_conditions.h"

#include <algorithm>
#include <compare>

#include "arguments/number.h"
#include "arguments/times.h"
#include "events/key.h"
#include "support/error.h"
#include "support/text.h"
#include "time/rounding_margin.h"

namespace hopper {
namespace {

// SQLite ignores `omit` for later arguments.
constexpr std::size_t kMaxOmittedArgumentCount = 16;
// Shorter numbers in text, such as '2024', are meaningful prefixes of a text time.
constexpr double kMinEpochInText = 1e8;

bool is_lower_limit(int op) {
  return op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE;
}

bool is_upper_limit(int op) {
  return op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE;
}

bool is_decided_by_sqlite(BoundColumn column) { return column >= BoundColumn::kStartEpoch; }

/// SQLite derives `x >= prefix AND x < successor` from LIKE and GLOB. Those must compare as text.
bool may_come_from_pattern(sqlite3_index_info& info, int index) {
  const auto& constraint = info.aConstraint[index];
  if (constraint.op != SQLITE_INDEX_CONSTRAINT_GE && constraint.op != SQLITE_INDEX_CONSTRAINT_LT) {
    return false;
  }
  for (int i = 0; i < info.nConstraint; ++i) {
    const auto& other = info.aConstraint[i];
    if (other.iColumn == constraint.iColumn &&
        (other.op == SQLITE_INDEX_CONSTRAINT_LIKE || other.op == SQLITE_INDEX_CONSTRAINT_GLOB)) {
      return true;
    }
  }
  return equals_ignoring_case(sqlite3_vtab_collation(&info, index), "NOCASE");
}

bool satisfies(std::weak_ordering order, BoundConstraint constraint) {
  if (constraint.is_equality()) return std::is_eq(order);
  if (constraint.is_inequality()) return std::is_neq(order);
  if (std::is_eq(order)) {
    return constraint.op == SQLITE_INDEX_CONSTRAINT_GE ||
           constraint.op == SQLITE_INDEX_CONSTRAINT_LE;
  }
  return std::is_gt(order) == is_lower_limit(constraint.op);
}

}  // namespace

std::optional<BoundConstraint> claim_bound_constraint(sqlite3_index_info& info, int index,
                                                      BoundColumn column, std::size_t position) {
  const BoundConstraint constraint{column, info.aConstraint[index].op};
  const bool is_comparison = constraint.is_equality() || is_lower_limit(constraint.op) ||
                             is_upper_limit(constraint.op) ||
                             (constraint.is_inequality() && !is_decided_by_sqlite(column));
  if (info.aConstraint[index].usable == 0 || !is_comparison ||
      position >= kMaxOmittedArgumentCount || may_come_from_pattern(info, index)) {
    return std::nullopt;
  }
  info.aConstraintUsage[index].argvIndex = static_cast<int>(position) + 1;
  info.aConstraintUsage[index].omit = is_decided_by_sqlite(column) ? 0 : 1;
  return constraint;
}

void BoundConditions::add(BoundConstraint constraint, Value value) {
  if (value.is_null()) {
    // No bound is NULL.
    if (constraint.op != SQLITE_INDEX_CONSTRAINT_ISNOT) filter_.starts = kNoTimes;
    return;
  }
  if (is_decided_by_sqlite(constraint.column)) {
    return narrow_by_number(
        constraint, value.is_text() ? parse_number(value.bytes()).value_or(Value()) : value);
  }
  if (has_times_ && (axis_->is_text() ? value.is_number() : value.is_text())) {
    fail_mixed_comparison(constraint, value);
  }
  if (axis_->is_text() && value.is_text()) return add_text_comparison(constraint, value);
  if (!axis_->is_text()) narrow_by_number(constraint, value);
  row_checks_.push_back({constraint, std::nullopt, OwnedValue(value)});
}

void BoundConditions::add_text_comparison(BoundConstraint constraint, Value value) {
  const std::optional<RawTime> raw_time = try_read_time(value).value_or(std::nullopt);
  if (!raw_time || !raw_time->is_text()) {
    if (has_times_ && raw_time && raw_time->get_number().nearest_real() >= kMinEpochInText) {
      fail_mixed_comparison(constraint, value);
    }
    row_checks_.push_back({constraint, std::nullopt, OwnedValue(value)});
  } else if (constraint.is_inequality()) {
    row_checks_.push_back({constraint, axis_->read_result(*raw_time), {}});
  } else {
    narrow(constraint, axis_->read_result(*raw_time), 0);
  }
}

void BoundConditions::narrow_by_number(BoundConstraint constraint, Value number) {
  const bool is_epoch =
      constraint.column == BoundColumn::kStartEpoch || constraint.column == BoundColumn::kEndEpoch;
  if (!number.is_number() || (!is_epoch && axis_->is_text())) return;
  const std::optional<Ticks> time =
      is_epoch ? convert_epoch_to_ticks(*axis_, number) : convert_number_to_ticks(*axis_, number);
  if (time) narrow(constraint, *time, get_rounding_margin(*axis_, *time));
}

void BoundConditions::narrow(BoundConstraint constraint, Ticks time, Ticks margin) {
  if (constraint.is_inequality()) return;
  Window range = kAllTimes;
  if (!is_upper_limit(constraint.op)) {
    range.start = time - margin + (constraint.op == SQLITE_INDEX_CONSTRAINT_GT ? 1 : 0);
  }
  if (!is_lower_limit(constraint.op)) {
    range.end = time + margin + (constraint.op == SQLITE_INDEX_CONSTRAINT_LT ? 0 : 1);
  }
  const bool is_end =
      constraint.column == BoundColumn::kEnd || constraint.column == BoundColumn::kEndEpoch;
  Window& limit = is_end ? filter_.ends : filter_.starts;
  limit = limit.intersect(range);
}

bool BoundConditions::matches(Window bounds) const {
  return filter_.matches(bounds) && std::ranges::all_of(row_checks_, [&](const RowCheck& check) {
           const Ticks time =
               check.constraint.column == BoundColumn::kEnd ? bounds.end : bounds.start;
           if (check.time) return satisfies(time <=> *check.time, check.constraint);
           TimeFormatter formatter;
           return satisfies(compare_keys(axis_->write_bound(time, formatter), check.value.view()),
                            check.constraint);
         });
}

void BoundConditions::fail_mixed_comparison(BoundConstraint constraint, Value value) const {
  const bool is_time = constraint.column == BoundColumn::kTime;
  const bool is_end = constraint.column == BoundColumn::kEnd;
  const std::string_view column = is_time ? "time" : is_end ? "window_end" : "window_start";
  const std::string_view epoch = is_time ? "epoch(time)" : is_end ? "end_epoch" : "start_epoch";
  const std::string operand = describe(value);
  const std::optional<RawTime> time = try_read_time(value).value_or(std::nullopt);
  // `epoch(time)` has no affinity that would convert digits in text.
  const bool needs_conversion = value.is_text() && (is_time || !time || time->is_text());
  fail("{} is {} here, and cannot be compared with {}; compare {} with {}{}", column,
       axis_->is_text() ? "a text time" : "a number", operand, epoch,
       needs_conversion ? std::format("epoch({})", operand) : operand,
       is_time ? "" : ": start_epoch and end_epoch are the bounds in Unix seconds");
}

}  // namespace hopper
