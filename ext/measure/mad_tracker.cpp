#include "measure/mad_tracker.h"

#include <cmath>
#include <utility>

#include "numeric/mad.h"

namespace hopper {

void MadTracker::add(double x) {
  has_changed_ = true;
  if (sorted_) sorted_->insert(x);
}

void MadTracker::remove(double x) {
  has_changed_ = true;
  if (sorted_) sorted_->erase(x);
}

double MadTracker::compute(std::span<const double> frame, InterruptChecker& interrupt) {
  if (has_result_ && !has_changed_) return result_;
  if (has_result_ && !sorted_) {
    SortedValues sorted;
    for (const double x : frame) {
      sorted.insert(x);
      interrupt.record_work(8);
    }
    sorted_ = std::move(sorted);
  }
  if (sorted_) {
    const auto get_value = [this](std::size_t rank) { return (*sorted_)[rank]; };
    result_ = compute_mad(frame.size(), kMedianQuantile.compute(frame.size(), get_value),
                          run_start_, get_value);
  } else if (const double median = select_median(frame, interrupt); std::isnan(median)) {
    result_ = kUndefined;
  } else {
    resize_for_overwrite(deviations_, frame.size());
    interrupt.for_each(0, frame.size(), [&](std::size_t i) {
      deviations_[i] = std::abs(subtract_center(frame[i], median));
    });
    result_ = select_median(deviations_, interrupt);
  }
  has_result_ = true;
  has_changed_ = false;
  return result_;
}

double MadTracker::select_median(std::span<const double> values, InterruptChecker& interrupt) {
  selection_.clear();
  return kMedianQuantile.compute(values.size(), [&](std::size_t rank) {
    return selection_.get_value(rank, values, interrupt);
  });
}

}  // namespace hopper
