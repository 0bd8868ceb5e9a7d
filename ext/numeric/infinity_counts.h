#pragma once

#include <cstdint>
#include <string>

#include "numeric/sum_serialization.h"
#include "numeric/total.h"
#include "numeric/undefined.h"

namespace hopper {

/// The terms of a sum that are not finite, which an exact accumulator cannot hold.
class InfinityCounts {
 public:
  /// `term` is infinite, or NaN, which counts as one infinity of each sign.
  template <Change kChange>
  void apply(double term) {
    if (!(term < 0)) update_count<kChange>(positive_count_);
    if (!(term > 0)) update_count<kChange>(negative_count_);
  }

  void merge(const InfinityCounts& other) {
    positive_count_ += other.positive_count_;
    negative_count_ += other.negative_count_;
  }

  [[nodiscard]] bool empty() const { return (positive_count_ | negative_count_) == 0; }

  /// An infinity, or NaN if there are both. Requires `!empty()`.
  [[nodiscard]] double get_sum() const {
    if (positive_count_ != 0 && negative_count_ != 0) return kUndefined;
    return positive_count_ != 0 ? kInfinity : -kInfinity;
  }

  void serialize(std::string& bytes) const {
    append_varint(bytes, positive_count_);
    append_varint(bytes, negative_count_);
  }

  void deserialize(ByteReader& reader) {
    positive_count_ = deserialize_count(reader);
    negative_count_ = deserialize_count(reader);
  }

 private:
  std::uint64_t positive_count_ = 0;
  std::uint64_t negative_count_ = 0;
};

}  // namespace hopper
