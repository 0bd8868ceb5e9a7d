// Numbers that would be read as Unix seconds, but most likely are another kind of time.
#pragma once

#include <cstdint>
#include <optional>

#include "time/axis.h"
#include "time/duration.h"
#include "time/raw_time.h"

namespace hopper {

/// No integer in this range is a look-alike by itself.
constexpr std::int64_t kMinPlainSeconds = 2099'12'31 + 1;
constexpr std::int64_t kMaxPlainSeconds = 100'000'000'000 - 1;

/// An error if the number `time` is a look-alike. Years, `YYYYMM` and spreadsheet days are also
/// plausible as the seconds since an experiment began, so they count only if `includes_small`.
void require_plausible_seconds(RawTime time, bool includes_small);

/// The rules about all times of a series or view, over all of its keys. It is an error if two or
/// more distinct times are all look-alikes and span less than `duration`, or if three or more are
/// all a valid `YYYYMMDDHH`.
///
///   LookAlikeCheck check(axis, hop);
///   for (RawTime time : times) if (!check.add(time)) break;
///   check.finish();
class LookAlikeCheck {
 public:
  /// `duration` is the hop, gap or frame; a default `Duration` for a frame of rows.
  LookAlikeCheck(const Axis& axis, const Duration& duration);

  /// False once no further time can lead to an error; from the start on most axes.
  [[nodiscard]] bool is_active() const { return may_be_small_ || may_be_hourly_; }

  /// Returns `is_active()`.
  bool add(RawTime time) { return is_active() && add_number(time); }

  /// Throws the error, if there is one.
  void finish() const;

 private:
  bool add_number(RawTime time);

  bool may_be_small_;
  bool may_be_hourly_;
  double max_span_ = 0;
  std::optional<RawTime> first_;
  double min_ = 0;
  double max_ = 0;
  int distinct_count_ = 0;  ///< Saturates at 3.
};

}  // namespace hopper
