#include "query/window_spec.h"

#include <utility>

#include "arguments/grid_spec.h"
#include "arguments/number.h"
#include "arguments/times.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

std::string list_option_names(const WindowSignature& signature) {
  if (signature.kind == WindowKind::kSession) return "timezone";
  if (signature.kind == WindowKind::kRolling) return "timezone, closed, align";
  return std::format("{}{}", kGridOptions,
                     signature.grid_kind == GridKind::kCumulative ? "" : ", empty");
}

}  // namespace

FrameSize read_frame_size(Value value, std::string_view role) {
  const std::string text = value.is_text() ? lowercase(trim(value.bytes())) : "";
  if (text == "unbounded") return {FrameSize::Kind::kUnbounded, {}, 0};
  if (!text.ends_with("rows") && !text.ends_with("row")) {
    return {FrameSize::Kind::kDuration, read_duration(value, role), 0};
  }
  const std::int64_t row_count = read_count(
      Value::text(trim(std::string_view(text).substr(0, text.rfind('r')))), "the count of rows");
  // No key has more events.
  return {FrameSize::Kind::kRows,
          {},
          static_cast<std::size_t>(
              std::min<std::uint64_t>(static_cast<std::uint64_t>(row_count), SIZE_MAX / 2))};
}

WindowSpec::WindowSpec(const WindowSignature& signature, std::span<const Value> arguments,
                       std::string_view extra_options, std::vector<FrameOverride> overrides)
    : kind_(signature.kind), overrides_(std::move(overrides)) {
  const Options options(arguments.subspan(signature.get_duration_count()),
                        list_option_names(signature).append(extra_options));
  if (const std::optional<std::string_view> max_gap = options.get_value("max_gap")) {
    max_gap_ = read_duration(Value::text(*max_gap), "max_gap");
  }
  if (kind_ == WindowKind::kGrid) {
    grid_ = read_grid_settings(signature.grid_kind, signature.usage, arguments, options);
    step_ = grid_.hop;
    keeps_empty_windows_ = options.get_choice_index("empty", {"keep", "drop"}) == 0U;
    depends_on_clock_ = mentions_now(options);
  } else {
    if (kind_ == WindowKind::kRolling) read_rolling_settings(arguments[0], options);
    step_ = kind_ == WindowKind::kRolling ? rolling_.frame.duration
                                          : read_duration(arguments[0], "gap");
    grid_.time = options.get_time_settings();
    grid_.time.uses_calendar |= step_.has_unit();
  }
  for (const auto& [size, offset] : overrides_) {
    grid_.time.uses_calendar |=
        (size && size->duration.has_unit()) || (offset && offset->duration.has_unit());
  }
}

void WindowSpec::read_rolling_settings(Value frame, const Options& options) {
  rolling_.frame = read_frame_size(frame, "frame");
  const std::size_t closed =
      options.get_choice_index("closed", {"right", "left", "both", "none"}).value_or(0);
  rolling_.includes_start = closed == 1 || closed == 2;
  rolling_.includes_end = closed == 0 || closed == 2;
  rolling_.is_centered = options.get_choice_index("align", {"right", "center", "centre"}) > 0U;

  const bool counts_rows = rolling_.frame.kind == FrameSize::Kind::kRows;
  if (counts_rows && closed >= 2) {
    fail("closed={} does not apply to a frame of rows such as {}; use closed=right or closed=left",
         closed == 2 ? "both" : "none", describe(frame));
  }
  if (!rolling_.is_centered) return;
  if (counts_rows && closed != 0) {
    fail("closed=left does not apply to the centered frame {}; remove closed= or align=",
         describe(frame));
  }
  if (rolling_.frame.kind == FrameSize::Kind::kUnbounded) {
    fail("an unbounded frame has no center; remove align=center, or give a duration or rows");
  }
  if (const Duration& size = rolling_.frame.duration; size.is_months() && size.amount % 2 != 0) {
    fail("align=center cannot halve {}; use an even number of months, or days such as '30 days'",
         size.label);
  }
}

const WindowPlan& WindowSpec::get_plan(bool is_text) {
  std::unique_ptr<WindowPlan>& plan = plans_[is_text ? 1 : 0];
  if (plan) return *plan;
  if (kind_ == WindowKind::kGrid) {
    plan = make_grid_plan(grid_, is_text, keeps_empty_windows_, overrides_);
    return *plan;
  }
  Axis axis(grid_.time, is_text);
  if (step_.is_months()) axis.restrict_to_calendar();
  plan = kind_ == WindowKind::kSession ? make_session_plan(std::move(axis), step_)
                                       : make_rolling_plan(std::move(axis), rolling_, overrides_);
  return *plan;
}

const WindowPlan& WindowSpec::get_default_plan() {
  const bool is_text = grid_.from && grid_.from->is_text();
  try {
    return get_plan(is_text);
  } catch (const Error&) {
    return get_plan(!is_text);
  }
}

std::optional<Ticks> WindowSpec::get_max_gap(const Axis& axis) const {
  return max_gap_ ? std::optional(axis.get_length(*max_gap_)) : std::nullopt;
}

bool WindowSpec::is_frame_ambiguous_for_dates() const {
  return kind_ == WindowKind::kRolling && rolling_.frame.kind == FrameSize::Kind::kDuration &&
         !step_.has_unit() && step_.amount < Ticks{kSecondsPerDay} * kMillion;
}

void WindowSpec::check_frame_for_dates() const {
  if (!is_frame_ambiguous_for_dates()) return;
  fail(
      "frame {0} would mean seconds, but all times are plain dates; write '{0} rows' or '{0} days'",
      describe(divide_to_number(step_.amount, kMillion)));
}

}  // namespace hopper
