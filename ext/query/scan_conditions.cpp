#include "query/scan_conditions.h"

#include <utility>

#include "scan/key_filter.h"

namespace hopper {
namespace {

constexpr std::size_t kMaxLookupCount = 4096;

}  // namespace

void ScanConditions::bind(const QueryPlan& plan, Arguments arguments, const Axis& axis,
                          bool has_times) {
  if (std::exchange(plan_, &plan) != &plan) {
    hashers_.clear();
    for (const ColumnEquality& condition : plan.equalities) {
      hashers_.emplace_back(layout_.columns[condition.column].declaration,
                            condition.equality.collation);
    }
  }
  std::size_t position = plan.argument_count;
  bounds_.reset(axis, has_times);
  for (const BoundConstraint constraint : plan.bounds)
    bounds_.add(constraint, arguments[position++]);
  values_.clear();
  ambiguous_numbers_.clear();
  for (const ColumnEquality& condition : plan.equalities) {
    values_.push_back(
        read_equality_values(arguments.get_raw_value(position++), condition.equality, analyzer_));
    if (const auto& values = values_.back()) add_if_ambiguous(condition, *values);
  }
}

void ScanConditions::add_if_ambiguous(const ColumnEquality& condition,
                                      std::span<const OwnedValue> values) {
  if (condition.equality.is_list || values.size() != 1 || !values[0].view().is_number() ||
      layout_.columns[condition.column].declaration.is_numeric()) {
    return;
  }
  if (!may_lose_affinity_) may_lose_affinity_ = may_lose_subquery_affinity(analyzer_);
  if (*may_lose_affinity_) ambiguous_numbers_.emplace_back(condition.column, values[0].view());
}

std::vector<KeyCondition> ScanConditions::list_key_conditions() const {
  std::vector<KeyCondition> conditions;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const std::optional<std::size_t> key_column = plan_->equalities[i].key_column;
    if (const auto& values = values_[i]; key_column && values) {
      conditions.push_back({*key_column, *values});
    }
  }
  return conditions;
}

std::function<bool(std::size_t)> ScanConditions::make_key_filter(const EventSource& source) const {
  KeyFilter filter(layout_.keys, list_key_conditions());
  if (filter.accepts_all()) return nullptr;
  return [&source, filter = std::move(filter)](std::size_t key) {
    return filter.matches([&](std::size_t column) { return source.get_key_value(key, column); });
  };
}

std::span<const HashedEquality> ScanConditions::hash_equalities() {
  hashed_equalities_.resize(values_.size());
  std::size_t count = 0;
  std::size_t lookup_count = 1;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const auto& values = values_[i];
    HashedEquality& equality = hashed_equalities_[count];
    if (!values || (lookup_count > 1 && values->size() > kMaxLookupCount / lookup_count) ||
        !hash_lookup_values(hashers_[i], *values, equality.hashes)) {
      continue;
    }
    equality.condition = &plan_->equalities[i];
    lookup_count *= values->size();
    ++count;
  }
  return std::span(hashed_equalities_).first(count);
}

}  // namespace hopper
