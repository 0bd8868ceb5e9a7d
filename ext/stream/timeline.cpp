#include "stream/timeline.h"

#include <algorithm>
#include <utility>

#include "arguments/grid_spec.h"
#include "arguments/times.h"
#include "support/text.h"

namespace hopper {
namespace {

constexpr std::int64_t kDefaultMaxEvents = 10'000'000;
constexpr std::string_view kDefaultMaxAhead = "5 minutes";

/// The mutable options, before their durations are converted to ticks.
struct ParsedOptions {
  explicit ParsedOptions(const Options& options)
      : lateness(read_duration(Value::text(options.get_value("lateness").value_or("0")), "lateness",
                               ZeroDuration::kAllowed)),
        max_ahead(read_optional_duration(options, "max_ahead", kDefaultMaxAhead)),
        retention(read_optional_duration(options, "retention", "none")),
        keeps_rejects(options.get_choice_index("rejects", {"error", "keep"}) == 1),
        names_time_unit(lateness.has_unit() || (retention && retention->has_unit()) ||
                        (options.get_value("max_ahead") && max_ahead && max_ahead->has_unit())) {
    if (const auto text = options.get_value("max_events")) {
      max_events = read_count(Value::text(*text), "max_events");
    }
  }

  static std::optional<Duration> read_optional_duration(const Options& options,
                                                        std::string_view name,
                                                        std::string_view default_text) {
    const std::string_view text = options.get_value(name).value_or(default_text);
    if (equals_ignoring_case(text, "none")) return std::nullopt;
    return read_duration(Value::text(text), name, ZeroDuration::kAllowed);
  }

  Duration lateness;
  std::optional<Duration> max_ahead;
  std::optional<Duration> retention;
  bool keeps_rejects;
  bool names_time_unit;
  std::int64_t max_events = kDefaultMaxEvents;
};

ParsedOptions apply_overrides(const Options& declared, const OptionOverrides& overrides) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < overrides.size(); ++i) {
    std::optional<std::string_view> value = declared.get_value(kMutableOptionNames[i]);
    if (overrides[i]) value = overrides[i];
    if (value) texts.push_back(std::format("{}={}", kMutableOptionNames[i], *value));
  }
  std::vector<Value> values(texts.size());
  std::ranges::transform(texts, values.begin(), Value::text);
  return ParsedOptions(Options(values, join(kMutableOptionNames, ", ", std::identity())));
}

StreamOptions convert_options(const ParsedOptions& parsed, const Axis& axis) {
  StreamOptions options;
  options.lateness = axis.get_length(parsed.lateness);
  if (parsed.max_ahead) {
    options.max_ahead = axis.get_length(*parsed.max_ahead);
    options.max_ahead_label = parsed.max_ahead->label;
  }
  options.max_events = parsed.max_events;
  options.keeps_rejects = parsed.keeps_rejects;
  if (parsed.retention) options.retention.emplace(axis, *parsed.retention);
  options.has_unix_times = axis.is_unix_time() || parsed.names_time_unit;
  return options;
}

GridKind get_grid_kind(StreamKind kind) {
  if (kind == StreamKind::kCumulative) return GridKind::kCumulative;
  return kind == StreamKind::kTumbling ? GridKind::kTumbling : GridKind::kHopping;
}

}  // namespace

Timeline::Timeline(const StreamDefinition& definition, const StreamState& state, bool is_text) {
  const Options declared = definition.parse_options();
  std::vector<Value> durations(definition.durations.size());
  std::ranges::transform(definition.durations, durations.begin(), Value::text);
  time_settings_ = declared.get_time_settings();
  const bool has_ambiguous_option = time_settings_.ambiguous.has_value();
  if (!has_ambiguous_option) time_settings_.ambiguous = AmbiguousTime::kEarliest;
  // Overrides do not change how times are read.
  time_settings_.uses_calendar |= ParsedOptions(declared).names_time_unit;

  if (definition.kind == StreamKind::kSession) {
    const Duration gap = read_duration(durations[0], "gap");
    time_settings_.uses_calendar |= gap.has_unit();
    session_axis_ = std::make_unique<Axis>(time_settings_, is_text);
    if (gap.is_months()) session_axis_->restrict_to_calendar();
    axis_ = session_axis_.get();
    session_rule_ = std::make_unique<SessionRule>(*axis_, gap);
  } else {
    GridSettings settings = read_grid_settings(
        get_grid_kind(definition.kind), definition.get_usage(), durations, declared, state.created);
    time_settings_.uses_calendar |= settings.time.uses_calendar;
    settings.time = time_settings_;
    grid_ = std::make_unique<Grid>(settings, is_text);
    axis_ = &grid_->get_axis();
    allowed_windows_ = grid_->get_allowed_range();
    if (state.adopted_end) {
      require_intact_stream(axis_->is_valid_time(*state.adopted_end));
      allowed_windows_.first =
          grid_->find_last_starting_by(*state.adopted_end - 1 + get_event_offset()) + 1;
    }
  }
  options_ = convert_options(apply_overrides(declared, state.overrides), *axis_);
  options_.retries_repeated_times = !has_ambiguous_option;
}

std::unique_ptr<Timeline> Timeline::create(const StreamDefinition& definition,
                                           const StreamState& state) {
  if (state.time_type != TimeType::kNone) {
    return std::make_unique<Timeline>(definition, state, state.time_type != TimeType::kNumbers);
  }
  try {
    return std::make_unique<Timeline>(definition, state, false);
  } catch (const Error&) {
    if (definition.parse_options().get_value("unit")) throw;
    return std::make_unique<Timeline>(definition, state, true);
  }
}

Slice Timeline::compute_grid_slice(Ticks time) const {
  const Grid& grid = *grid_;
  const auto get_events = [&grid](WindowIndex k) {
    return grid.get_event_range(grid.get_window(k));
  };
  const WindowIndex first = grid.find_first_ending_after(time);
  const WindowIndex last = grid.find_last_starting_by(time);
  Slice slice;
  slice.times = {std::max(get_events(last).start, get_events(first - 1).end),
                 std::min(get_events(first).end, get_events(last + 1).start)};
  const WindowIndex last_allowed = std::min(last, allowed_windows_.last);
  if (std::max(first, allowed_windows_.first) > last_allowed) return slice;
  slice.first_window = grid.find_next_existing(std::max(first, allowed_windows_.first));
  if (slice.first_window > last_allowed) return slice;

  const Window first_window = grid.get_window(slice.first_window);
  const Window last_window = grid.get_window(grid.find_previous_existing(last_allowed));
  // If it were found only when the window closes, an unwritable bound would block the stream.
  grid.require_writable({first_window.start, last_window.end});
  slice.has_windows = true;
  slice.late_at = slice.due_at = grid.get_event_range(first_window).end;
  slice.expires_at = grid.get_event_range(last_window).end;
  return slice;
}

Slice Timeline::compute_session_slice(Ticks time) const {
  const Ticks end = session_rule_->get_end(time);
  axis_->require_writable(end);
  // An event exactly at the end continues the session, so the watermark must pass it.
  return {.times = {time, time + 1},
          .has_windows = true,
          .late_at = time + 1,
          .due_at = end + 1,
          .expires_at = time + 1};
}

const Frontier& Timeline::find_frontier(Ticks watermark) {
  static constexpr Frontier kInitialFrontier;
  if (watermark <= -kFarFuture) return kInitialFrontier;
  return get_frontier(grid_->find_first_ending_after(watermark));
}

const Frontier& Timeline::get_frontier(WindowIndex index) {
  CachedFrontier& cached = frontiers_[static_cast<std::size_t>(index & 1)];
  if (cached.index != index) cached = {index, compute_frontier(index)};
  return cached.frontier;
}

Frontier Timeline::compute_frontier(WindowIndex index) const {
  const Grid& grid = *grid_;
  const WindowIndex first_open = grid.find_next_existing(std::max(index, allowed_windows_.first));
  if (first_open > allowed_windows_.last) return {first_open, kFarFuture, kFarFuture, kFarFuture};
  const Window open = grid.get_event_range(grid.get_window(first_open));
  const Window previous =
      grid.get_event_range(grid.get_window(grid.find_previous_existing(first_open - 1)));
  return {first_open, open.end, open.start, previous.start};
}

Ticks Timeline::read_closed_through(const StreamState& state) const {
  if (axis_->is_valid_time(state.closed_through)) return state.closed_through;
  // Format 1 also stores a watermark that `lateness` has moved before the earliest time.
  require_intact_stream(state.closed_through < 0);
  return -kFarFuture;
}

std::optional<Ticks> Timeline::read_stored_time(Value value) const {
  const std::optional<RawTime> time = try_read_time(value).value_or(std::nullopt);
  return time ? std::optional(axis_->read_result(*time)) : std::nullopt;
}

}  // namespace hopper
