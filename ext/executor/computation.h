// What the executor computes, and the form of its results.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/measure.h"
#include "support/buffer.h"
#include "window/window_plan.h"

namespace hopper {

struct BoundMeasure {
  MeasureCall call;
  std::array<std::size_t, kMaxMeasureInputs> input_indexes{};
  std::optional<std::size_t> override_index;  ///< Into the overrides of the `WindowPlan`.
};

/// The result columns of a query: one for each measure, then one for each copied input.
struct Projection {
  std::vector<BoundMeasure> measures;
  std::vector<std::size_t> copied_inputs;  ///< A rolling row's own cells.
  bool needs_frame_windows = false;        ///< Of rolling rows.

  [[nodiscard]] std::size_t get_column_count() const {
    return measures.size() + copied_inputs.size();
  }

  /// Ascending and distinct.
  [[nodiscard]] std::vector<std::size_t> list_input_indexes() const;

  /// The times of all events that affect the rows within `filter`, except adjacent readings.
  [[nodiscard]] Window get_required_times(const WindowPlan& plan, const BoundFilter& filter) const;

  /// Whether the order among events of one time affects a result.
  [[nodiscard]] bool depends_on_event_order(const WindowPlan& plan) const;
};

/// A projection on the windows of one call. All three outlive the executor that gets them.
struct Computation {
  const WindowPlan* plan = nullptr;
  const Projection* projection = nullptr;
  std::optional<Ticks> max_gap;

  bool operator==(const Computation&) const = default;
};

/// Consecutive result rows, of any number of keys.
struct ResultBatch {
  struct Row {
    Ticks start;  ///< Of the window. Both bounds of a rolling row are its time.
    Ticks end;
    std::uint32_t key;
    std::uint32_t tie_index;  ///< Of a rolling row, among those of its key and time.
  };

  Buffer<Row> rows;
  std::vector<Window> frame_windows;
  std::vector<Buffer<double>> columns;  ///< Cells as `ResultWriter` has them.
  std::vector<std::string> blobs;

  [[nodiscard]] std::size_t size() const { return rows.size(); }

  /// Removes the rows from `row_count` on.
  void truncate(std::size_t row_count);
};

}  // namespace hopper
