// A histogram with a bounded relative error, after DDSketch (Masson, Rim and Lee, 2019).
#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "support/bytes.h"

namespace hopper {

/// Counts values by their nearest number of 7 significant bits. A bucket's index comes from the
/// bits of the double, since `std::log` differs between platforms.
class PercentileSketch {
 public:
  /// `x` is not NaN.
  void add_value(double x) {
    ++get_count(get_bucket_index(x));
    ++total_count_;
  }

  /// An error unless a value of the same bucket was added.
  void remove_value(double x);

  void merge(const PercentileSketch& other);
  /// Merges an encoded sketch. An error changes nothing.
  void merge_payload(ByteReader payload);

  void clear();
  [[nodiscard]] bool empty() const { return total_count_ == 0; }

  /// Replaces `bytes` with the whole sketch, which is not empty.
  void encode(std::string& bytes) const;

  /// The value at the rank that `percentile_disc` takes for `fraction`.
  static double estimate_quantile(ByteReader payload, double fraction);

 private:
  struct Bucket {
    std::int32_t index;
    std::uint64_t count;
  };

  struct Histogram {
    int level = 0;
    std::uint64_t total_count = 0;
    std::vector<Bucket> buckets;
  };

  static constexpr int kFractionBits = 6;
  static constexpr std::int32_t kBucketsPerOctave = 1 << kFractionBits;
  /// Gives the smallest subnormal the index 1.
  static constexpr std::int32_t kIndexBias = 51 * kBucketsPerOctave + 1;
  static constexpr std::int32_t kMaxFiniteIndex = 2047 * kBucketsPerOctave + kIndexBias;
  static constexpr std::int32_t kInfinityIndex = 1 << 18;

  /// Indexes ascend with values. That of -x is the negative of that of x.
  static std::int32_t get_bucket_index(double x) {
    if (!std::isnormal(x)) return get_special_bucket_index(x);
    constexpr int kShift = 52 - kFractionBits;
    const std::uint64_t rounded =
        std::bit_cast<std::uint64_t>(std::abs(x)) + (1ULL << (kShift - 1));
    const std::int32_t index = static_cast<std::int32_t>(rounded >> kShift) + kIndexBias;
    return x < 0 ? -index : index;
  }

  static std::int32_t get_special_bucket_index(double x);
  static double get_bucket_value(std::int32_t index, int level);
  static Histogram decode_payload(ByteReader payload);

  std::uint64_t& get_count(std::int32_t index) {
    const auto found = counts_.find(index);
    return found != counts_.end() ? found->second : add_bucket(index);
  }

  std::uint64_t& add_bucket(std::int32_t index);
  void add_to_total_count(std::uint64_t count);
  void sort_indexes() const;
  void encode_at_level(std::string& bytes, int level) const;

  // `encode` sorts the indexes and drops empty buckets, which changes no count.
  mutable boost::unordered_flat_map<std::int32_t, std::uint64_t> counts_;
  mutable std::vector<std::int32_t> indexes_;  ///< The keys of `counts_`.
  mutable std::size_t sorted_index_count_ = 0;
  std::uint64_t total_count_ = 0;
  int min_level_ = 0;  ///< The highest level of the merged sketches.
};

}  // namespace hopper
