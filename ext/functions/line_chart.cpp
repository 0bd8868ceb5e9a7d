// line_chart(time, value [, key [, options…]]): an aggregate that gives an SVG line chart.

#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "arguments/number.h"
#include "arguments/times.h"
#include "chart/svg_chart.h"
#include "events/key.h"
#include "events/key_table.h"
#include "functions/chart_options.h"
#include "functions/registry.h"
#include "support/error.h"
#include "support/text.h"
#include "time/look_alikes.h"

namespace hopper {
namespace {

constexpr std::string_view kLineChartSignature = "line_chart(time, value [, key [, options…]])";
constexpr std::string_view kLineChartOptions =
    "title, width, height, y_min, y_max, from, to, timezone";
constexpr std::size_t kFirstOptionIndex = 3;

/// Numbers without a unit are shown as Unix seconds if all are in 1973 to 2286. In microseconds.
constexpr Range kPlausibleUnixTimes{1e14, 1e16};

int read_size_option(const Options& options, std::string_view name, int min_size,
                     int default_size) {
  const std::optional<std::string_view> text = options.get_value(name);
  if (!text) return default_size;
  const auto size = to_exact_integer(parse_number(*text).value_or(Value()).nearest_real());
  if (!size || *size < min_size || *size > kMaxChartSize) {
    fail("{}={} is out of range; use a whole number of pixels from {} to {}", name,
         quote_text(*text), min_size, kMaxChartSize);
  }
  return static_cast<int>(*size);
}

std::string format_legend_key(Value key) {
  if (key.is_text()) return key.bytes().empty() ? "''" : std::string(key.bytes());
  if (!key.has_bytes()) return describe(canonicalize_key(key));
  return "x'" + absl::BytesToHexString(std::string(key.bytes())) + "'";
}

/// Detects `line_chart(time, value, 'title=…')`.
void reject_option_as_key(Value key) {
  const std::size_t equals = key.is_text() ? key.bytes().find('=') : std::string_view::npos;
  if (equals == std::string_view::npos) return;
  const std::string names = std::format("{}, unit, input_timezone, ambiguous", kLineChartOptions);
  if (std::ranges::count(split(names, ','), lowercase(trim(key.bytes().substr(0, equals)))) > 0) {
    fail("the key {0} looks like an option; write line_chart(time, value, NULL, {0})",
         describe(key));
  }
}

class LineChartAggregate {
 public:
  explicit LineChartAggregate(sqlite3* db) : interrupt_(make_interrupt_checker(db)) {}

  void add(Arguments arguments) {
    if (!options_) parse_options(arguments);
    require_same_options(arguments);
    const std::optional<RawTime> time = read_time(arguments[0]);
    if (!time) return;
    if (!times_) initialize_time_axis(time->is_text());
    if (time->is_text() != times_->axis.is_text()) fail_mixed_times(*time);
    const Ticks ticks = times_->axis.read(*time);
    look_alike_check_->add(*time);
    if (ticks < times_->from.value_or(ticks) || ticks > times_->to.value_or(ticks)) return;

    has_only_dates_ &= time->kind == RawTime::Kind::kDate;
    has_instants_ |= time->kind != RawTime::Kind::kDate && time->kind != RawTime::Kind::kClock;
    const ChartPoint point{convert_to_chart_time(ticks), read_number(arguments[1]).nearest_real()};
    time_extent_.include_value(point.time);
    Buffer<ChartPoint>& points = find_line(arguments.size() > 2 ? arguments[2] : Value()).points;
    reserve_more(points, 1, interrupt_);
    points.push_back(point);
  }

  void write_result(sqlite3_context* context) {
    if (times_) {
      look_alike_check_->finish();
      chart_.calendar = get_calendar_settings();
    }
    if (keys_.size() == 1) reject_option_as_key(keys_[0]);
    chart_.has_legend = keys_.size() > 1 || (keys_.size() == 1 && !keys_[0].is_null());
    auto indexes = std::views::iota(std::size_t{0}, keys_.size()) | std::ranges::to<std::vector>();
    std::ranges::sort(indexes, [&](std::size_t a, std::size_t b) {
      return std::is_lt(compare_keys(keys_[a], keys_[b]));
    });
    for (const std::size_t index : indexes) chart_.lines.push_back(std::move(lines_[index]));
    set_result(context, Value::text(render_svg_chart(chart_, interrupt_)));
  }

 private:
  void parse_options(Arguments arguments) {
    if (arguments.size() < 2) fail("wrong number of arguments; use {}", kLineChartSignature);
    for (std::size_t i = kFirstOptionIndex; i < arguments.size(); ++i) {
      option_values_.emplace_back(arguments[i]);
    }
    std::vector<Value> values(option_values_.size());
    std::ranges::transform(option_values_, values.begin(), &OwnedValue::view);
    const Options& options = options_.emplace(values, kLineChartOptions);
    chart_.title = options.get_value("title").value_or("");
    chart_.width = read_size_option(options, "width", kMinChartWidth, chart_.width);
    chart_.height = read_size_option(options, "height", kMinChartHeight, chart_.height);
    chart_.value_limits = read_value_limits(options);
  }

  void require_same_options(Arguments arguments) const {
    for (std::size_t i = 0; i < option_values_.size(); ++i) {
      const Value option = arguments[kFirstOptionIndex + i];
      if (option == option_values_[i].view()) continue;
      fail("an option changes from {} to {}; give the same options for every row",
           describe(option_values_[i].view()), describe(option));
    }
  }

  void initialize_time_axis(bool is_text) {
    const ChartTimes& times =
        times_.emplace(read_chart_times(*options_, is_text, get_current_time()));
    look_alike_check_.emplace(times.axis, Duration());
    ticks_per_microsecond_ = static_cast<double>(times.axis.get_ticks_per_second()) / kMillion;
    const auto convert = [this](Ticks ticks) { return convert_to_chart_time(ticks); };
    chart_.time_limits = {times.from.transform(convert), times.to.transform(convert)};
  }

  [[nodiscard]] double convert_to_chart_time(Ticks ticks) const {
    // Converting 128 bits is a library call.
    const auto low_bits = static_cast<std::int64_t>(ticks);
    return (low_bits == ticks ? static_cast<double>(low_bits) : static_cast<double>(ticks)) /
           ticks_per_microsecond_;
  }

  ChartLine& find_line(Value key) {
    const std::size_t index = keys_.intern(PackedKey(key));
    if (index == kMaxChartLineCount) {
      fail(
          "the key {0} exceeds the limit of {1} keys; select at most {1} with WHERE, or draw "
          "several charts with GROUP BY",
          describe(key), kMaxChartLineCount);
    }
    if (index == lines_.size()) lines_.push_back({.name = format_legend_key(key), .points = {}});
    return lines_[index];
  }

  [[nodiscard]] std::optional<CalendarSettings> get_calendar_settings() const {
    const Range range = time_extent_.apply_limits(chart_.time_limits);
    if (!times_->axis.is_unix_time() &&
        (range.min < kPlausibleUnixTimes.min || range.max >= kPlausibleUnixTimes.max)) {
      return std::nullopt;
    }
    const Zone* zone = times_->axis.get_zone();
    return CalendarSettings{
        .zone = zone,
        .shows_zone = zone != nullptr || has_instants_ || options_->get_value("input_timezone"),
        .has_only_dates = has_only_dates_};
  }

  InterruptChecker interrupt_;
  std::vector<OwnedValue> option_values_;  // `options_` has views of these.
  std::optional<Options> options_;
  // These two depend on whether the first time is text.
  std::optional<ChartTimes> times_;
  std::optional<LookAlikeCheck> look_alike_check_;
  double ticks_per_microsecond_ = 1;
  bool has_only_dates_ = true;
  bool has_instants_ = false;
  Range time_extent_;
  KeyTable keys_;
  std::vector<ChartLine> lines_;  // By key id.
  LineChart chart_;
};

constexpr std::array kLineChartFunctions{[] {
  Function function =
      aggregate<LineChartAggregate, &LineChartAggregate::write_result>("line_chart", kAnyArity);
  function.flags = SQLITE_INNOCUOUS;  // `from=now-6h` is not deterministic.
  return function;
}()};

}  // namespace

std::span<const Function> get_line_chart_functions() { return kLineChartFunctions; }

}  // namespace hopper
