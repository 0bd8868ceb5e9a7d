// The durations and options of a one-pass table or a view.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "arguments/options.h"
#include "window/window_plan.h"

namespace hopper {

struct WindowSignature {
  WindowKind kind = WindowKind::kGrid;
  GridKind grid_kind = GridKind::kHopping;
  std::string_view usage;  ///< The call with its required arguments named, for messages.

  [[nodiscard]] constexpr std::size_t get_duration_count() const {
    return kind == WindowKind::kGrid && grid_kind != GridKind::kTumbling ? 2 : 1;
  }
};

/// Reads a duration, `100 rows` or `unbounded`. `role` names the argument in messages.
FrameSize read_frame_size(Value value, std::string_view role);

/// Parsed arguments that apply to times of either type: a duration such as 60 means one thing
/// against text times, and another against numbers.
class WindowSpec {
 public:
  /// `arguments` are the durations and then the options. `extra_options` continues the list of
  /// valid names, as in ", max_gap".
  WindowSpec(const WindowSignature& signature, std::span<const Value> arguments,
             std::string_view extra_options = "", std::vector<FrameOverride> overrides = {});

  /// Built on first use.
  const WindowPlan& get_plan(bool is_text);

  /// The plan for input without times: of the type of `from=`, if that plan is valid.
  const WindowPlan& get_default_plan();

  /// The hop, gap or frame. For other frames, a default `Duration`.
  [[nodiscard]] const Duration& get_step() const { return step_; }

  [[nodiscard]] std::optional<Ticks> get_max_gap(const Axis& axis) const;
  [[nodiscard]] bool depends_on_clock() const { return depends_on_clock_; }

  /// An error if the frame is ambiguous for times that are all plain dates.
  void check_frame_for_dates() const;
  [[nodiscard]] bool is_frame_ambiguous_for_dates() const;

 private:
  void read_rolling_settings(Value frame, const Options& options);

  WindowKind kind_;
  std::vector<FrameOverride> overrides_;
  Duration step_;
  std::optional<Duration> max_gap_;
  GridSettings grid_;  // Without a grid, only `time` is set.
  RollingSettings rolling_;
  bool keeps_empty_windows_ = false;
  bool depends_on_clock_ = false;
  std::array<std::unique_ptr<WindowPlan>, 2> plans_;
};

}  // namespace hopper
