// The windows that a time falls in, as window_start and window_end:
//
//   hopping(time, size, hop)    tumbling(time, size)    cumulative(time, size, step)
//   hopping_range(first, last, size, hop)

#include <array>
#include <cmath>
#include <utility>

#include "arguments/grid_spec.h"
#include "arguments/times.h"
#include "functions/registry.h"
#include "query/bound_conditions.h"
#include "sqlite/argument_cache.h"
#include "sqlite/argument_columns.h"
#include "sqlite/names.h"

namespace hopper {
namespace {

// The plan is the count of bound constraints, which follow the call's arguments, or this. Its text
// has two characters for each: the `BoundColumn` as a digit, and the operator.
constexpr int kMissingArguments = -1;
constexpr std::size_t kVisibleColumnCount = 2;

struct Signature {
  std::string_view usage;
  GridKind kind;
  std::size_t time_count;
};

struct Settings {
  GridSpec spec;
  bool depends_on_clock;
};

using SettingsEntry = ArgumentCache<Settings>::Entry;

class WindowTable final : public Table {
 public:
  explicit WindowTable(const Signature& signature) : signature_(signature) {
    const std::size_t required_count = signature.time_count + get_duration_count(signature.kind);
    arguments_ = {signature.usage, kVisibleColumnCount, required_count,
                  required_count + ArgumentColumns::kMaxOptionCount};
  }

  [[nodiscard]] std::size_t get_time_count() const { return signature_.time_count; }
  [[nodiscard]] const ArgumentColumns& get_argument_columns() const { return arguments_; }

  [[nodiscard]] std::string get_column_declarations() const override {
    std::string sql = "window_start, window_end";
    for (std::size_t i = 0; i < arguments_.count; ++i) {
      sql += std::format(", {} HIDDEN", quote_name(ArgumentColumns::get_name(i)));
    }
    return sql + ", start_epoch NUMERIC HIDDEN, end_epoch NUMERIC HIDDEN";
  }

  bool plan_scan(sqlite3_index_info& info) override {
    const auto [status, argument_count] = arguments_.bind(info);
    info.idxNum = kMissingArguments;
    if (status != ArgumentColumns::Status::kComplete) {
      return status == ArgumentColumns::Status::kIncomplete;
    }
    const std::string plan_text = claim_constraints(info, argument_count);
    info.idxNum = static_cast<int>(plan_text.size() / 2);
    if (info.idxNum > 0) {
      info.idxStr = sqlite3_mprintf("%s", plan_text.c_str());
      if (info.idxStr == nullptr) throw std::bad_alloc();
      info.needToFreeIdxStr = 1;
    }
    // With equal costs, SQLite would prefer the plan without constraints from other tables. At half
    // the cost, it would run each branch of an OR by itself, without the arguments that are
    // subqueries.
    const double selectivity = 0.6 + 0.4 * std::pow(0.6, info.idxNum);
    info.estimatedRows =
        signature_.kind == GridKind::kTumbling ? 1 : static_cast<int>(std::ceil(10 * selectivity));
    info.estimatedCost = 10 * selectivity;
    return true;
  }

  std::unique_ptr<Cursor> open_cursor() override;

  /// Points `entry` at the settings for these durations and options.
  void find_settings(Arguments arguments, std::shared_ptr<SettingsEntry>& entry) {
    const auto& found = cache_.get(arguments, [this](std::span<const Value> values) {
      const Options options(values.subspan(get_duration_count(signature_.kind)), kGridOptions);
      return Settings{
          GridSpec(read_grid_settings(signature_.kind, signature_.usage, values, options)),
          mentions_now(options)};
    });
    if (found != entry) entry = found;
    has_cached_clock_ = has_cached_clock_ || entry->parsed.depends_on_clock;
  }

 private:
  std::string claim_constraints(sqlite3_index_info& info, std::size_t argument_count) const {
    constexpr std::array kColumns{BoundColumn::kStart, BoundColumn::kEnd, BoundColumn::kStartEpoch,
                                  BoundColumn::kEndEpoch};
    std::string plan_text;
    for (int i = 0; i < info.nConstraint; ++i) {
      auto column = static_cast<std::size_t>(info.aConstraint[i].iColumn);
      if (column >= kVisibleColumnCount) {
        if (column < arguments_.get_end_column()) continue;
        column -= arguments_.count;
      }
      if (column >= kColumns.size()) continue;
      const std::optional<BoundConstraint> constraint =
          claim_bound_constraint(info, i, kColumns[column], argument_count + plan_text.size() / 2);
      if (!constraint) continue;
      plan_text += static_cast<char>('0' + std::to_underlying(constraint->column));
      plan_text += static_cast<char>('0' + constraint->op);
    }
    return plan_text;
  }

  const Signature& signature_;
  ArgumentColumns arguments_;
  ArgumentCache<Settings> cache_;
  bool has_cached_clock_ = false;
};

class WindowCursor final : public Cursor {
 public:
  explicit WindowCursor(WindowTable& table) : table_(table) {}

  void start_scan(int plan, const char* plan_text, Arguments arguments) override {
    if (plan == kMissingArguments) table_.get_argument_columns().fail_missing_argument();
    const std::size_t argument_count = arguments.size() - static_cast<std::size_t>(plan);
    const std::size_t time_count = table_.get_time_count();
    table_.find_settings(arguments.first(argument_count).subspan(time_count), settings_);
    const std::optional<RawTime> first = read_time_argument(arguments, 0);
    const std::optional<RawTime> last = time_count == 2 ? read_time_argument(arguments, 1) : first;

    remaining_ = {};
    GridSpec& spec = settings_->parsed.spec;
    if (!first || !last) return set_grid(spec.get_default_grid());
    if (first->is_text() != last->is_text()) fail_mixed_times(*last);
    set_grid(spec.get_grid(first->is_text()));
    const Ticks first_time = grid_->get_axis().read(*first);
    const Ticks last_time = time_count == 2 ? grid_->get_axis().read(*last) : first_time;
    if (first_time <= last_time) remaining_ = grid_->find_windows(first_time, last_time);
    first_index_ = remaining_.first;
    has_conditions_ = plan > 0;
    if (has_conditions_) bind_conditions(plan_text, arguments.subspan(argument_count));
  }

  bool next() override {
    while (!remaining_.empty()) {
      const WindowIndex index = remaining_.first++;
      if (!try_load_window(index)) continue;
      if (!has_conditions_ || conditions_.matches(window_)) return true;
      interrupt_.record_work(8);
    }
    return false;
  }

  Value get_column(std::size_t index) override {
    const Axis& axis = grid_->get_axis();
    if (index < kVisibleColumnCount) {
      return axis.write_bound(index == 0 ? window_.start : window_.end, formatters_[index]);
    }
    const ArgumentColumns& columns = table_.get_argument_columns();
    if (index >= columns.get_end_column()) {
      return axis.write_epoch(index == columns.get_end_column() ? window_.start : window_.end);
    }
    index -= kVisibleColumnCount;
    if (index < table_.get_time_count()) return times_[index].view();
    index -= table_.get_time_count();
    if (index >= settings_->arguments.size()) columns.fail_missing_argument();
    return settings_->arguments[index].view();
  }

  // Independent of the conditions, because SQLite unites the branches of an OR by rowid.
  [[nodiscard]] std::int64_t get_rowid() const override {
    return static_cast<std::int64_t>(remaining_.first - first_index_);
  }

 private:
  void set_grid(const Grid& grid) {
    if (std::exchange(grid_, &grid) != &grid) window_index_.reset();
  }

  // Consecutive rows mostly share their window, whose bounds are slow to compute in a time zone.
  bool try_load_window(WindowIndex index) {
    if (index == window_index_) return true;
    if (!grid_->has_window(index)) return false;
    const Window window = grid_->get_window(index);
    grid_->require_writable(window);
    window_ = window;
    window_index_ = index;
    return true;
  }

  std::optional<RawTime> read_time_argument(Arguments arguments, std::size_t index) {
    const Value time = arguments[index];
    times_[index].assign(time);
    return read_time(time);
  }

  void bind_conditions(std::string_view plan_text, Arguments values) {
    conditions_.reset(grid_->get_axis());
    for (std::size_t i = 0; i < values.size(); ++i) {
      conditions_.add({static_cast<BoundColumn>(plan_text[2 * i] - '0'),
                       static_cast<std::uint8_t>(plan_text[2 * i + 1] - '0')},
                      values[i]);
    }
    remaining_ = remaining_.intersect(find_candidate_windows(*grid_, conditions_.get_filter()));
  }

  WindowTable& table_;
  InterruptChecker interrupt_ = make_interrupt_checker(table_.connection);
  std::shared_ptr<SettingsEntry> settings_;
  std::array<OwnedValue, 2> times_;
  const Grid* grid_ = nullptr;
  bool has_conditions_ = false;
  BoundConditions conditions_;
  WindowIndex first_index_ = 0;
  WindowRange remaining_;
  Window window_;
  std::optional<WindowIndex> window_index_;
  std::array<TimeFormatter, 2> formatters_;
};

std::unique_ptr<Cursor> WindowTable::open_cursor() {
  // `now` is read again for each statement.
  if (std::exchange(has_cached_clock_, false)) cache_.clear();
  return std::make_unique<WindowCursor>(*this);
}

constexpr Signature kHopping{"hopping(time, size, hop)", GridKind::kHopping, 1};
constexpr Signature kTumbling{"tumbling(time, size)", GridKind::kTumbling, 1};
constexpr Signature kCumulative{"cumulative(time, size, step)", GridKind::kCumulative, 1};
constexpr Signature kRange{"hopping_range(first, last, size, hop)", GridKind::kHopping, 2};

template <const Signature& kSignature>
constexpr Module define_module(const char* name) {
  return {name, Module::Kind::kFunction, [](const TableDefinition&) -> std::unique_ptr<Table> {
            return std::make_unique<WindowTable>(kSignature);
          }};
}

constexpr std::array kModules{
    define_module<kHopping>("hopping"), define_module<kTumbling>("tumbling"),
    define_module<kCumulative>("cumulative"), define_module<kRange>("hopping_range")};

}  // namespace

std::span<const Module> get_window_modules() { return kModules; }

}  // namespace hopper
