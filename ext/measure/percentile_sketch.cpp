#include "measure/percentile_sketch.h"

#include <algorithm>
#include <limits>

#include "measure/sketch_format.h"
#include "support/error.h"

namespace hopper {
namespace {

constexpr std::size_t kMaxSketchSize = 32'000;
constexpr std::uint64_t kMaxTotalCount = INT64_MAX;

/// At level L, 2^L adjacent buckets share one count. Every histogram fits at this level.
constexpr int kMaxLevel = 7;

/// Rounds away from zero, so that zero keeps its own bucket.
std::int32_t coarsen_index(std::int32_t index, int level) {
  const std::int32_t magnitude = (std::abs(index) + (1 << level) - 1) >> level;
  return index < 0 ? -magnitude : magnitude;
}

}  // namespace

std::int32_t PercentileSketch::get_special_bucket_index(double x) {
  if (x == 0) return 0;
  const std::int32_t magnitude =
      std::isinf(x) ? kInfinityIndex
                    : get_bucket_index(std::abs(x) * 0x1p64) - 64 * kBucketsPerOctave;
  return x < 0 ? -magnitude : magnitude;
}

double PercentileSketch::get_bucket_value(std::int32_t index, int level) {
  if (index == 0) return 0;
  if (index < 0) return -get_bucket_value(-index, level);
  if (index == kInfinityIndex) return std::numeric_limits<double>::infinity();
  const std::int32_t middle = index - (1 << level) / 2 - kIndexBias;
  const int significand = kBucketsPerOctave + (middle & (kBucketsPerOctave - 1));
  const int exponent = (middle >> kFractionBits) - 1023 - kFractionBits;
  return std::min(std::ldexp(significand, exponent), std::numeric_limits<double>::max());
}

std::uint64_t& PercentileSketch::add_bucket(std::int32_t index) {
  // Both containers grow first, so that an allocation failure leaves them consistent.
  if (indexes_.size() == indexes_.capacity()) indexes_.reserve(2 * indexes_.size() + 8);
  std::uint64_t& count = counts_[index];
  indexes_.push_back(index);
  return count;
}

void PercentileSketch::remove_value(double x) {
  const auto found = counts_.find(get_bucket_index(x));
  if (found == counts_.end() || found->second == 0) {
    fail("the value {} left the frame without having entered it; use a deterministic argument", x);
  }
  --found->second;
  --total_count_;
}

void PercentileSketch::add_to_total_count(std::uint64_t count) {
  if (count > kMaxTotalCount - total_count_) {
    fail("the sketches hold more than {} values in total; merge fewer", kMaxTotalCount);
  }
  total_count_ += count;
}

void PercentileSketch::merge(const PercentileSketch& other) {
  add_to_total_count(other.total_count_);
  min_level_ = std::max(min_level_, other.min_level_);
  for (const std::int32_t index : other.indexes_) get_count(index) += other.counts_.at(index);
}

void PercentileSketch::merge_payload(ByteReader payload) {
  const Histogram histogram = decode_payload(payload);
  add_to_total_count(histogram.total_count);
  min_level_ = std::max(min_level_, histogram.level);
  for (const Bucket bucket : histogram.buckets) get_count(bucket.index) += bucket.count;
}

void PercentileSketch::clear() {
  counts_.clear();
  indexes_.clear();
  sorted_index_count_ = 0;
  total_count_ = 0;
  min_level_ = 0;
}

void PercentileSketch::sort_indexes() const {
  const auto unsorted = indexes_.begin() + static_cast<std::ptrdiff_t>(sorted_index_count_);
  std::sort(unsorted, indexes_.end());
  std::ranges::inplace_merge(indexes_, unsorted);
  // A sliding frame leaves empty buckets. Most refill, so they stay while the cost of
  // skipping them is small.
  if (indexes_.size() / 2 > total_count_) {
    std::erase_if(indexes_, [&](std::int32_t index) {
      return counts_.at(index) == 0 && counts_.erase(index) > 0;
    });
  }
  sorted_index_count_ = indexes_.size();
}

// The size at each level never falls as values are added, so the lowest level that fits is the
// same whether the values came one by one or in sketches.
void PercentileSketch::encode(std::string& bytes) const {
  sort_indexes();
  for (int level = min_level_;; ++level) {
    encode_at_level(bytes, level);
    if (bytes.size() <= kMaxSketchSize) return;
  }
}

void PercentileSketch::encode_at_level(std::string& bytes, int level) const {
  constexpr std::size_t kMaxBucketSize = 10 + 3;
  start_sketch(bytes, SketchKind::kPercentile);
  bytes += static_cast<char>(level);
  const std::size_t header_size = bytes.size();
  bytes.resize(header_size + indexes_.size() * kMaxBucketSize);
  char* output = bytes.data() + header_size;
  std::int32_t next_index = -kInfinityIndex >> level;
  for (std::size_t i = 0; i < indexes_.size();) {
    const std::int32_t index = coarsen_index(indexes_[i], level);
    std::uint64_t count = 0;
    for (; i < indexes_.size() && coarsen_index(indexes_[i], level) == index; ++i) {
      count += counts_.at(indexes_[i]);
    }
    if (count == 0) continue;
    const std::int32_t gap = index - next_index;
    output = put_varint(output, 2 * count + (gap > 0 ? 1 : 0));
    if (gap > 0) output = put_varint(output, static_cast<std::uint32_t>(gap));
    next_index = index + 1;
  }
  bytes.resize(static_cast<std::size_t>(output - bytes.data()));
  finish_sketch(bytes);
}

PercentileSketch::Histogram PercentileSketch::decode_payload(ByteReader payload) {
  Histogram histogram{.level = payload.fixed<std::uint8_t>(), .buckets = {}};
  const int level = histogram.level;
  payload.require(level <= kMaxLevel && !payload.done() &&
                  payload.get_remaining_size() < kMaxSketchSize);
  histogram.buckets.reserve(payload.get_remaining_size());
  const std::int32_t infinity_index = kInfinityIndex >> level;
  const std::int32_t max_finite_index = coarsen_index(kMaxFiniteIndex, level);
  for (std::int32_t index = -infinity_index; !payload.done(); ++index) {
    const UInt128 token = payload.varint();
    const UInt128 gap = token % 2 == 1 ? payload.varint() : 0;
    payload.require(token >= 2 && token / 2 <= kMaxTotalCount - histogram.total_count &&
                    gap <= UInt128{2} * kInfinityIndex);
    index += static_cast<std::int32_t>(gap);
    payload.require(std::abs(index) <= max_finite_index || std::abs(index) == infinity_index);
    const auto count = static_cast<std::uint64_t>(token / 2);
    histogram.buckets.push_back({index * (1 << level), count});
    histogram.total_count += count;
  }
  return histogram;
}

double PercentileSketch::estimate_quantile(ByteReader payload, double fraction) {
  const Histogram histogram = decode_payload(payload);
  const std::uint64_t last_rank = histogram.total_count - 1;
  std::uint64_t rank =
      std::min(last_rank, static_cast<std::uint64_t>(fraction * static_cast<double>(last_rank)));
  auto bucket = histogram.buckets.begin();
  for (; rank >= bucket->count; ++bucket) rank -= bucket->count;
  return get_bucket_value(bucket->index, histogram.level);
}

}  // namespace hopper
