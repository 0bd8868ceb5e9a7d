#include "chart/number_scale.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>

namespace hopper {
namespace {

/// Below this span, relative to the values, ticks would show rounding errors.
constexpr double kMinRelativeSpan = 5e-13;

// No std::pow or std::log10: their results differ between platforms.
double compute_power_of_ten(int exponent) {
  double power = 1;
  for (int i = 0; i < std::abs(exponent); ++i) power *= 10;
  return exponent < 0 ? 1 / power : power;
}

/// floor(log10(magnitude)), or one less.
int estimate_decimal_exponent(double magnitude) {
  return magnitude == 0 ? 0 : static_cast<int>(std::floor(std::ilogb(magnitude) * 0.30103));
}

/// significand * 10^exponent, with exactly max(0, -exponent) decimals.
std::string format_decimal(std::int64_t significand, int exponent, bool groups_digits) {
  std::string text = std::to_string(std::abs(significand));
  const auto decimal_count = static_cast<std::size_t>(std::max(0, -exponent));
  text.append(static_cast<std::size_t>(std::max(0, exponent)), '0');
  if (text.size() <= decimal_count) text.insert(0, decimal_count + 1 - text.size(), '0');
  std::size_t index = text.size() - decimal_count;
  if (decimal_count > 0) text.insert(index, ".");
  while (groups_digits && index > 3) text.insert(index -= 3, ",");
  return significand < 0 ? "-" + text : text;
}

/// significand * 10^exponent, in the notation for an axis whose largest tick is about 10^magnitude.
std::string format_tick_label(std::int64_t significand, int exponent, int magnitude) {
  if (significand == 0) return "0";
  if (magnitude < -4 || magnitude >= 15) {
    return std::format("{}e{}", format_decimal(significand, exponent - magnitude, false),
                       magnitude);
  }
  const int prefix_exponent = magnitude / 3 * 3;
  if (magnitude >= 6 && exponent >= prefix_exponent - 3) {
    return format_decimal(significand, exponent - prefix_exponent, false) +
           std::string_view("MGT")[static_cast<std::size_t>(magnitude / 3 - 2)];
  }
  return format_decimal(significand, exponent, magnitude >= 4);
}

}  // namespace

NumberScale::NumberScale(Range data, const AxisLimits& limits, int max_interval_count) {
  data = data.apply_limits(limits);
  exponent_ = estimate_decimal_exponent(std::max(std::abs(data.min), std::abs(data.max)));
  first_factor_ = compute_power_of_ten(-exponent_ / 2);
  second_factor_ = compute_power_of_ten(-exponent_ - -exponent_ / 2);
  range_ = {normalize_value(data.min), normalize_value(data.max)};
  const double magnitude = std::max({1.0, -range_.min, range_.max});
  if (const double min_span = kMinRelativeSpan * magnitude; range_.max - range_.min < min_span) {
    range_ =
        limits.min && limits.max ? range_.add_padding(min_span, {}) : range_.add_padding(1, limits);
  }
  // Normalization is inexact, so a bound within `tolerance` of a tick is on that tick.
  const double tolerance = 4e-15 * magnitude;
  // Between fixed limits, a large step may have too few multiples to show the scale.
  while (last_tick_index_ <= first_tick_index_) {
    select_ticks(limits, max_interval_count++, tolerance);
  }
}

void NumberScale::select_ticks(const AxisLimits& limits, int max_interval_count, double tolerance) {
  const double min_step = (range_.max - range_.min - 2 * tolerance) / max_interval_count;
  step_digit_ = 1;
  step_exponent_ = estimate_decimal_exponent(min_step);
  const auto get_step = [this] { return step_digit_ * compute_power_of_ten(step_exponent_); };
  while (get_step() < min_step) {
    if (step_digit_ == 5) ++step_exponent_;
    step_digit_ = step_digit_ == 2 ? 5 : step_digit_ == 1 ? 2 : 1;
  }

  const double step = get_step();
  // Extending by whole steps would leave much of the axis empty; a short axis needs their ticks.
  const double unit = range_.max - range_.min > 2 * step ? step / 2 : step;
  if (!limits.min) range_.min = std::floor((range_.min + tolerance) / unit) * unit;
  if (!limits.max) range_.max = std::ceil((range_.max - tolerance) / unit) * unit;
  first_tick_index_ = std::llround(std::ceil((range_.min - tolerance) / step));
  last_tick_index_ = std::llround(std::floor((range_.max + tolerance) / step));
}

std::vector<AxisTick> NumberScale::create_ticks() const {
  const double step = step_digit_ * compute_power_of_ten(step_exponent_);
  const int exponent = exponent_ + step_exponent_;
  const std::int64_t max_significand = std::max(-first_tick_index_, last_tick_index_) * step_digit_;
  const int magnitude = exponent + static_cast<int>(std::to_string(max_significand).size()) - 1;
  std::vector<AxisTick> ticks;
  for (std::int64_t index = first_tick_index_; index <= last_tick_index_; ++index) {
    ticks.push_back({range_.get_fraction(static_cast<double>(index) * step),
                     format_tick_label(index * step_digit_, exponent, magnitude), ""});
  }
  return ticks;
}

}  // namespace hopper
