// throttle(time, rate, interval [, intervals [, options…]])
//   OVER (PARTITION BY … ORDER BY time ROWS UNBOUNDED PRECEDING)
//
// 1 for a row to keep: fewer than rate * intervals were kept in its interval and those before it.

#include <array>
#include <cmath>
#include <deque>
#include <optional>
#include <vector>

#include "arguments/grid_spec.h"
#include "arguments/number.h"
#include "arguments/times.h"
#include "functions/registry.h"
#include "support/error.h"

namespace hopper {
namespace {

constexpr std::string_view kThrottleUsage = "throttle(time, rate, interval [, intervals])";

[[noreturn]] void fail_invalid_frame(std::string_view cause) {
  fail("{}; use OVER (PARTITION BY ... ORDER BY time ROWS UNBOUNDED PRECEDING)", cause);
}

/// The arguments after the time.
struct RateLimit {
  std::vector<OwnedValue> arguments;
  GridSpec grid_spec;
  std::int64_t interval_count;
  /// rate * interval_count in millionths, so that 0.1 * 30 is 3.
  Int128 max_kept_millionths;
};

RateLimit read_rate_limit(Arguments arguments) {
  std::vector<Value> values(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) values[i] = arguments[i];
  const double rate = read_number(values[0], "rate").nearest_real();
  const Int128 millionths = convert_to_millionths(std::min(rate, 1e12)).value_or(0);
  if (millionths <= 0) {
    fail("rate {} is not allowed; give the rows for an interval, above zero", describe(values[0]));
  }
  const std::int64_t interval_count = values.size() > 2 ? read_count(values[2], "intervals") : 1;
  const std::span<const Value> all = values;
  const Options options(all.subspan(std::min<std::size_t>(3, all.size())), "origin, timezone");
  read_duration(values[1], "interval");  // For a message that calls it by this name.
  GridSettings settings =
      read_grid_settings(GridKind::kTumbling, kThrottleUsage, {&values[1], 1}, options);
  if (!settings.time.ambiguous) settings.time.ambiguous = AmbiguousTime::kEarliest;
  return {{values.begin(), values.end()},
          GridSpec(std::move(settings)),
          interval_count,
          millionths * interval_count};
}

class Throttle {
 public:
  void add(Arguments arguments) {
    if (arguments.size() < 3) fail("an argument is missing; call {}", kThrottleUsage);
    if (has_unread_result_) fail_invalid_frame("the frame takes in several rows at once");
    has_unread_result_ = true;
    result_ = {};
    const Value time_value = arguments[0];
    const std::optional<RawTime> time = read_time(time_value);
    // SQLite may step through a row of NULLs that is in no table.
    if (!time && arguments[1].is_null()) return;
    require_same_limit(arguments.subspan(1));
    if (!time) return;

    if (grid_ == nullptr) grid_ = &limit_->grid_spec.get_grid(time->is_text());
    if (time->is_text() != grid_->get_axis().is_text()) fail_mixed_times(*time);
    const Ticks ticks = grid_->get_axis().read(*time);
    if (ticks < max_time_) {
      fail_invalid_frame(std::format("time goes backwards at {}", describe(time_value)));
    }
    max_time_ = ticks;
    result_ = Value::integer(try_admit_row(grid_->find_last_starting_by(ticks)) ? 1 : 0);
  }

  static void remove(Arguments /*arguments*/) { fail_invalid_frame("the frame drops rows"); }

  void read(sqlite3_context* context) {
    if (!has_unread_result_) fail_invalid_frame("the frame does not end at each row in turn");
    has_unread_result_ = false;
    set_result(context, result_);
  }

  /// SQLite asks for a last result after a window's rows, and otherwise only of a plain aggregate
  /// or a frame with EXCLUDE.
  void read_final(sqlite3_context* /*context*/) const {
    if (has_unread_result_) fail_invalid_frame("the frame cannot give each row its own answer");
  }

 private:
  struct IntervalCount {
    WindowIndex interval;
    std::int64_t count;
  };

  void require_same_limit(Arguments arguments) {
    if (!limit_) {
      limit_ = read_rate_limit(arguments);
      return;
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == limit_->arguments[i].view()) continue;
      fail("an argument changes from {} to {} within a partition; add it to PARTITION BY",
           describe(limit_->arguments[i].view()), describe(arguments[i]));
    }
  }

  bool try_admit_row(WindowIndex interval) {
    for (; !kept_counts_.empty() &&
           kept_counts_.front().interval <= interval - limit_->interval_count;
         kept_counts_.pop_front()) {
      total_kept_count_ -= kept_counts_.front().count;
    }
    if (Int128{total_kept_count_} * kMillion >= limit_->max_kept_millionths) return false;
    if (kept_counts_.empty() || kept_counts_.back().interval != interval)
      kept_counts_.push_back({interval, 0});
    ++kept_counts_.back().count;
    ++total_kept_count_;
    return true;
  }

  std::optional<RateLimit> limit_;
  const Grid* grid_ = nullptr;
  Ticks max_time_ = -kFarFuture;
  std::deque<IntervalCount> kept_counts_;
  std::int64_t total_kept_count_ = 0;
  Value result_;
  bool has_unread_result_ = false;
};

constexpr std::array kThrottleFunctions{
    window_function<Throttle, &Throttle::read, &Throttle::read_final>("throttle", kAnyArity)};

}  // namespace

std::span<const Function> get_throttle_functions() { return kThrottleFunctions; }

}  // namespace hopper
