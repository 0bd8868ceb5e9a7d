#include "measure/rank_tracker.h"

#include <algorithm>
#include <utility>

#include "numeric/binary_search.h"
#include "numeric/sorting_network.h"

namespace hopper {

double RankTracker::get_value(std::size_t rank, std::span<const double> frame,
                              InterruptChecker& interrupt) {
  for (std::size_t level = 0;; ++level) {
    if (level == depth_ && sorted_count_ == 0 && frame.size() <= kMaxSortSize) assign_sorted(frame);
    if (level == depth_ && sorted_count_ > 0) return sorted_[rank];

    if (level == bands_.size()) bands_.emplace_back();
    Band& band = bands_[level];
    // Under a trend, a band with an infinite bound grows to the whole frame and keeps the rank.
    const bool is_oversized = 4 * band.inner_values.size() > 3 * frame.size();
    if (level == depth_ || is_oversized || !band.contains_rank(rank)) {
      depth_ = level;
      sorted_count_ = 0;
      do {
        rebuild_band(band, rank, frame, interrupt);
      } while (!band.contains_rank(rank));
      depth_ = level + 1;
    }
    if (std::cmp_less(rank, band.count_up_to_low)) return band.low;
    rank -= static_cast<std::size_t>(band.count_up_to_low);
    if (rank >= band.inner_values.size()) return band.high;
    frame = band.inner_values.get_values();
  }
}

void RankTracker::rebuild_band(Band& band, std::size_t rank, std::span<const double> source,
                               InterruptChecker& interrupt) {
  std::array<double, kMaxNetworkSize> sample;
  for (double& x : sample) x = source[random_.generate_below(source.size())];
  sort_with_network(sample.data(), sample.size());
  constexpr std::size_t kMargin = 5;
  const auto center = static_cast<std::size_t>(std::uint64_t{rank} * sample.size() / source.size());

  band.inner_values.clear();
  Band counts{.low = -kInfinity, .high = kInfinity, .inner_values = {}};
  if (center >= kMargin) counts.low = sample[center - kMargin];
  if (center + kMargin < sample.size()) counts.high = sample[center + kMargin];
  interrupt.for_each_slice(0, source.size(), [&](std::size_t first, std::size_t last) {
    double* output = band.inner_values.append_uninitialized(last - first);
    std::size_t inner_count = 0;
    for (std::size_t i = first; i < last; ++i) {
      output[inner_count] = source[i];
      inner_count += counts.update_counts(source[i], 1) ? 1 : 0;
    }
    band.inner_values.drop_newest(last - first - inner_count);
  });
  counts.inner_values = std::move(band.inner_values);
  band = std::move(counts);
}

void RankTracker::assign_sorted(std::span<const double> values) {
  sorted_count_ = std::min(values.size(), kMaxNetworkSize);
  std::fill_n(std::copy_n(values.begin(), sorted_count_, sorted_.begin()), kNetworkPadding,
              kInfinity);
  if (sorted_count_ > 1) sort_with_network(sorted_.data(), sorted_count_);
  for (const double x : values.subspan(sorted_count_)) insert_sorted(x);
}

void RankTracker::insert_sorted(double x) {
  if (sorted_count_ == sorted_.size()) {
    sorted_count_ = 0;
    return;
  }
  double* end = sorted_.data() + sorted_count_;
  double* target = sorted_.data() + count_below({sorted_.data(), sorted_count_++}, x);
  std::copy_backward(target, end, end + 1);
  *target = x;
}

void RankTracker::erase_sorted(double x) {
  double* end = sorted_.data() + sorted_count_;
  double* target = sorted_.data() + count_below({sorted_.data(), sorted_count_--}, x);
  std::copy(target + 1, end, target);
}

}  // namespace hopper
