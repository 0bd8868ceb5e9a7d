#include "arguments/grid_spec.h"

#include "arguments/times.h"
#include "support/error.h"

namespace hopper {

GridSettings read_grid_settings(GridKind kind, std::string_view usage,
                                std::span<const Value> arguments, const Options& options,
                                std::optional<RawTime> now) {
  GridSettings settings;
  settings.kind = kind;
  settings.usage = usage;
  settings.size = read_duration(arguments[0], "size");
  settings.hop = kind == GridKind::kTumbling
                     ? settings.size
                     : read_duration(arguments[1], kind == GridKind::kCumulative ? "step" : "hop");
  if (!now) now = get_current_time();
  settings.origin = read_time_option(options, "origin");
  settings.from = read_bound_option(options, "from", *now);
  settings.to = read_bound_option(options, "to", *now);
  settings.is_right_closed = options.get_choice_index("closed", {"left", "right"}) == 1;

  settings.time = options.get_time_settings();
  settings.time.uses_calendar |= settings.size.has_unit() || settings.hop.has_unit();
  for (const std::optional<RawTime>& time : {settings.origin, settings.from, settings.to}) {
    settings.time.uses_calendar |= time && time->is_text();
  }
  return settings;
}

const Grid& GridSpec::get_default_grid() {
  const bool is_text = settings_.from && settings_.from->is_text();
  if (!grids_[is_text ? 1 : 0] && grids_[is_text ? 0 : 1] && !settings_.from) {
    return get_grid(!is_text);
  }
  try {
    return get_grid(is_text);
  } catch (const Error&) {
    return get_grid(!is_text);
  }
}

}  // namespace hopper
