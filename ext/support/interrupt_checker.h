#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

namespace hopper {

/// Lets long loops be cancelled. They report their work, one unit a value, and every few
/// milliseconds' worth this calls a check that may throw.
class InterruptChecker {
 public:
  InterruptChecker() = default;
  explicit InterruptChecker(std::function<void()> check) : check_(std::move(check)) {}

  void record_work(std::size_t work) {
    pending_work_ += work;
    if (pending_work_ >= kWorkBetweenChecks) check_now();
  }

  void check_now() {
    pending_work_ = 0;
    if (check_) check_();
  }

  /// Calls `visit(i)` for each i in [begin, end), keeping the checks out of the inner loop.
  template <class Visit>
  [[gnu::always_inline]] void for_each(std::size_t begin, std::size_t end, Visit visit) {
    for_each_slice(begin, end, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) visit(i);
    });
  }

  /// The same for a loop that writes all over new memory. Each of its first writes may wait
  /// milliseconds for a huge page.
  template <class Visit>
  [[gnu::always_inline]] void for_each_scattered(std::size_t begin, std::size_t end, Visit visit) {
    constexpr std::size_t kMinScatteredCount = 1U << 20;
    constexpr std::size_t kFaultingWriteCount = 512;
    const std::size_t faulting_end =
        end - begin < kMinScatteredCount ? begin : begin + kFaultingWriteCount;
    for (; begin < faulting_end; ++begin) {
      visit(begin);
      record_work(kWorkBetweenChecks / 4);
    }
    for_each(begin, end, visit);
  }

  /// Calls `visit(first, last)` for consecutive slices that cover [begin, end).
  template <class Visit>
  [[gnu::always_inline]] void for_each_slice(std::size_t begin, std::size_t end, Visit visit) {
    while (begin < end) {
      const std::size_t last = std::min(end, begin + kSliceSize);
      visit(begin, last);
      record_work(last - begin);
      begin = last;
    }
  }

 private:
  static constexpr std::size_t kSliceSize = 1U << 14;
  static constexpr std::size_t kWorkBetweenChecks = 1U << 17;

  std::function<void()> check_;
  std::size_t pending_work_ = 0;
};

}  // namespace hopper
