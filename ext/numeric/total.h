#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "numeric/exact_sum.h"
#include "numeric/rounding.h"
#include "numeric/sum_serialization.h"

namespace hopper {

/// Adds `amount` to `count`, or subtracts it.
template <Change kChange>
void update_count(std::uint64_t& count, std::uint64_t amount = 1) {
  if (kChange == Change::kRemove && count < amount) fail_unbalanced_frame();
  count = kChange == Change::kAdd ? count + amount : count - amount;
}

/// The exact sum of a frame's values, infinities included. O(1) a change.
class Total {
 public:
  template <Change kChange>
  void apply(Term x) {
    update_count<kChange>(finite_count_);
    finite_sum_.apply<kChange>(x);
  }

  template <Change kChange>
  void apply(double x) {
    if (std::isinf(x)) return update_count<kChange>(infinity_counts_[x < 0 ? 1 : 0]);
    apply<kChange>(Term(x));
  }

  /// Starts from `count` values with these sums, whose unit is at `position`.
  void reset(std::uint64_t count, UInt128 positives, UInt128 negatives, unsigned position) {
    finite_sum_.clear();
    finite_sum_.get_positive().apply<Change::kAdd>(positives, position);
    finite_sum_.get_negative().apply<Change::kAdd>(negatives, position);
    finite_count_ = count;
    infinity_counts_ = {};
  }

  void clear() {
    finite_sum_.clear();
    finite_count_ = 0;
    infinity_counts_ = {};
  }

  void merge(const Total& other) {
    finite_sum_.merge(other.finite_sum_);
    finite_count_ += other.finite_count_;
    infinity_counts_[0] += other.infinity_counts_[0];
    infinity_counts_[1] += other.infinity_counts_[1];
  }

  /// The counts of finite values, of +Inf and of -Inf, then the sums of each sign.
  void serialize(std::string& bytes) const {
    append_varint(bytes, finite_count_);
    for (const std::uint64_t count : infinity_counts_) append_varint(bytes, count);
    serialize_sum(bytes, finite_sum_);
  }

  void deserialize(ByteReader& reader) {
    finite_count_ = deserialize_count(reader);
    for (std::uint64_t& count : infinity_counts_) count = deserialize_count(reader);
    deserialize_sum(reader, finite_sum_);
  }

  double get_sum() {
    return has_only_finite_values() ? UnroundedFloat::from_sum(finite_sum_).round()
                                    : get_infinite_sum();
  }

  double get_average() {
    if (!has_only_finite_values()) return get_infinite_sum();
    return (UnroundedFloat::from_sum(finite_sum_) / UnroundedFloat::from_unsigned(finite_count_))
        .round();
  }

  /// Whether there are values, and none is infinite.
  [[nodiscard]] bool has_only_finite_values() const {
    return finite_count_ > 0 && (infinity_counts_[0] | infinity_counts_[1]) == 0;
  }

  [[nodiscard]] std::uint64_t get_finite_count() const { return finite_count_; }
  TermSum& get_finite_sum() { return finite_sum_; }

 private:
  [[nodiscard]] double get_infinite_sum() const {
    if ((infinity_counts_[0] == 0) == (infinity_counts_[1] == 0)) return kUndefined;
    return infinity_counts_[0] != 0 ? kInfinity : -kInfinity;
  }

  TermSum finite_sum_;
  std::uint64_t finite_count_ = 0;
  std::array<std::uint64_t, 2> infinity_counts_{};
};

}  // namespace hopper
