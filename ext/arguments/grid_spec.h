#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "arguments/options.h"
#include "arguments/time_options.h"
#include "window/grid.h"

namespace hopper {

/// The options of every window on a grid, as `Options` lists them.
constexpr std::string_view kGridOptions = "origin, timezone, from, to, closed";

/// How many durations describe a grid: size, and hop or step unless it tumbles.
constexpr std::size_t get_duration_count(GridKind kind) {
  return kind == GridKind::kTumbling ? 1 : 2;
}

/// Reads a grid's durations, which lead `arguments`, and its options. `now` is what `from=now` and
/// `to=now` mean; without one it is the machine's clock.
GridSettings read_grid_settings(GridKind kind, std::string_view usage,
                                std::span<const Value> arguments, const Options& options,
                                std::optional<RawTime> now = std::nullopt);

/// A grid for either type of time: a duration such as 60 means one thing against text times,
/// and another against numbers.
class GridSpec {
 public:
  explicit GridSpec(GridSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const GridSettings& get_settings() const { return settings_; }

  /// Creates the grid on first use, so only one thread may call it.
  const Grid& get_grid(bool is_text) {
    std::optional<Grid>& grid = grids_[is_text ? 1 : 0];
    if (!grid) grid.emplace(settings_, is_text);
    return *grid;
  }

  /// The grid for input without times: of the type of `from=`, if that grid is valid.
  const Grid& get_default_grid();

 private:
  GridSettings settings_;
  std::array<std::optional<Grid>, 2> grids_;
};

}  // namespace hopper
