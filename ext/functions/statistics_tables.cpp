// Statistics for each window of a series, in one pass:
//
//   hopping_stats(series, size, hop)       tumbling_stats(series, size)
//   cumulative_stats(series, size, step)   session_stats(series, gap)
//     -> key, window_start, window_end, statistics
//   rolling_stats(series, frame)
//     -> key, time, value, statistics

#include <algorithm>
#include <array>
#include <ranges>

#include "functions/registry.h"
#include "measure/registry.h"
#include "query/report_table.h"
#include "series/series_events.h"

namespace hopper {
namespace {

constexpr std::size_t kMinIdentifiedSeriesSize = 1024;
constexpr std::uint64_t kMaxRepeatedByteCount = 64'000'000'000;

void add_statistic_column(ReportLayout& layout, std::string_view name, bool is_hidden) {
  // A series holds REALs, whatever type the measure could return.
  layout.add_measure_column(std::string(name), {find_statistic_call(name).value(), {}, {}},
                            is_hidden);
  std::string_view& type = layout.columns.back().declaration.type;
  if (type.empty()) type = "REAL";
}

ReportLayout make_layout(const WindowSignature& signature) {
  ReportLayout layout;
  layout.signature = signature;
  layout.data_argument_count = 1;
  layout.keys = {{"key", ""}};
  layout.add_key_column(0);
  if (signature.kind == WindowKind::kRolling) {
    layout.columns.push_back({{"time", ""}, ReportColumn::Role::kTime});
    layout.columns.push_back({{"value", "REAL"}, ReportColumn::Role::kInput});
  } else {
    layout.add_bound_columns();
  }
  for (const std::string_view name : kDefaultStatisticNames)
    add_statistic_column(layout, name, false);
  layout.add_argument_columns(1 + signature.get_duration_count());
  layout.add_epoch_columns();
  for (const std::string_view name : {"mad", "count_values", "first", "last", "increase", "p999"}) {
    add_statistic_column(layout, name, true);
  }
  // SQLite reports which of the first 63 columns a query uses, so the usual percentiles lead.
  std::array<int, 99> percents{};
  std::ranges::copy(std::views::iota(1, 100), percents.begin());
  std::ranges::stable_partition(
      percents, [](int percent) { return percent % 5 == 0 || percent < 5 || percent > 95; });
  for (const int percent : percents)
    add_statistic_column(layout, std::format("p{}", percent), true);
  return layout;
}

class SeriesProvider final : public EventProvider {
 public:
  SeriesProvider(Value series, InterruptChecker& interrupt)
      : interrupt_(interrupt), events_(std::make_shared<SeriesEvents>(series, interrupt)) {}

  void visit_times(const std::function<bool(RawTime)>& visit) override {
    events_->get_reader().visit_times(interrupt_, visit);
  }
  std::shared_ptr<EventSource> read_events(EventRequest /*request*/) override { return events_; }
  [[nodiscard]] Value get_argument() const override { return events_->get_series(); }

 private:
  InterruptChecker& interrupt_;
  std::shared_ptr<SeriesEvents> events_;
};

class StatisticsTable final : public ReportTable {
 public:
  StatisticsTable(const TableDefinition& definition, const WindowSignature& signature)
      : ReportTable(definition.db, {definition.schema, definition.name}) {
    set_layout(make_layout(signature), {.are_keys_sorted = is_utf8(definition.db)});
  }

  // The module has no xUpdate.
  void update_row(Arguments /*arguments*/) override { std::unreachable(); }

  std::optional<std::string_view> identify_data(Arguments data_arguments) override {
    const Value series = data_arguments[0];
    if (series.is_null()) return std::nullopt;
    SeriesReader::check_header(series);
    if (series.bytes().size() < kMinIdentifiedSeriesSize) return std::nullopt;
    return series.bytes().substr(0, kSeriesHeaderSize);
  }

  void record_repeated_start(Arguments data_arguments, ExecutionState& state) override {
    state.repeated_byte_count += data_arguments[0].bytes().size();
    if (state.repeated_byte_count <= kMaxRepeatedByteCount) return;
    fail(
        "SQLite has copied more than 64 GB of series, once for each outer row; put the call in "
        "WITH w AS MATERIALIZED (SELECT …), or create a view such as hopping_view and join that");
  }

  std::shared_ptr<EventProvider> get_provider(Arguments data_arguments,
                                              ExecutionState& /*state*/) override {
    return std::make_shared<SeriesProvider>(data_arguments[0], get_interrupt_checker());
  }

 private:
  [[nodiscard]] WindowSpec parse_call(std::span<const Value> arguments) const override {
    return {get_layout().signature, arguments};
  }
};

using enum WindowKind;
constexpr WindowSignature kHopping{kGrid, GridKind::kHopping, "hopping_stats(series, size, hop)"};
constexpr WindowSignature kTumbling{kGrid, GridKind::kTumbling, "tumbling_stats(series, size)"};
constexpr WindowSignature kCumulative{kGrid, GridKind::kCumulative,
                                      "cumulative_stats(series, size, step)"};
constexpr WindowSignature kSessions{kSession, {}, "session_stats(series, gap)"};
constexpr WindowSignature kRollingFrames{kRolling, {}, "rolling_stats(series, frame)"};

template <const WindowSignature& kSignature>
constexpr Module define_module(const char* name) {
  return {name, Module::Kind::kFunction,
          [](const TableDefinition& definition) -> std::unique_ptr<Table> {
            return std::make_unique<StatisticsTable>(definition, kSignature);
          }};
}

constexpr std::array kModules{
    define_module<kHopping>("hopping_stats"), define_module<kTumbling>("tumbling_stats"),
    define_module<kCumulative>("cumulative_stats"), define_module<kSessions>("session_stats"),
    define_module<kRollingFrames>("rolling_stats")};

}  // namespace

std::span<const Module> get_statistics_modules() { return kModules; }

}  // namespace hopper
