#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "query/bound_conditions.h"
#include "query/query_plan.h"
#include "query/stored_results.h"
#include "scan/event_request.h"

namespace hopper {

/// The constraints of a plan with the values of one xFilter, in the forms that narrow the work.
class ScanConditions {
 public:
  ScanConditions(const ReportLayout& layout, StatementAnalyzer& analyzer)
      : layout_(layout), analyzer_(analyzer) {}

  /// `arguments` are those of xFilter. The plan and the axis outlive the conditions.
  void bind(const QueryPlan& plan, Arguments arguments, const Axis& axis, bool has_times);

  [[nodiscard]] const BoundConditions& get_bounds() const { return bounds_; }
  [[nodiscard]] std::vector<KeyCondition> list_key_conditions() const;

  /// The columns and numbers for which each row must pass `require_unambiguous_match`.
  [[nodiscard]] std::span<const std::pair<std::size_t, Value>> get_ambiguous_numbers() const {
    return ambiguous_numbers_;
  }

  /// Null if all keys are selected. The source outlives the result.
  [[nodiscard]] std::function<bool(std::size_t)> make_key_filter(const EventSource& source) const;

  /// The equalities that an index of stored results can look up. Valid until the next call.
  std::span<const HashedEquality> hash_equalities();

 private:
  void add_if_ambiguous(const ColumnEquality& condition, std::span<const OwnedValue> values);

  const ReportLayout& layout_;
  StatementAnalyzer& analyzer_;
  const QueryPlan* plan_ = nullptr;
  BoundConditions bounds_;
  // For each equality of the plan.
  std::vector<std::optional<std::vector<OwnedValue>>> values_;
  std::vector<EqualityHasher> hashers_;
  std::optional<bool> may_lose_affinity_;
  std::vector<std::pair<std::size_t, Value>> ambiguous_numbers_;
  std::vector<HashedEquality> hashed_equalities_;
};

}  // namespace hopper
