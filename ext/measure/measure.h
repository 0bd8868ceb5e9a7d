// What a measure is: one definition, and the three forms in which it can be computed.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "events/frame.h"
#include "events/packed_value.h"
#include "events/time_column.h"
#include "events/value_dictionary.h"
#include "support/bytes.h"
#include "support/interrupt_checker.h"
#include "support/value.h"
#include "time/axis.h"
#include "time/duration.h"
#include "time/interval.h"
#include "window/window.h"

namespace hopper {

/// How a source reads the values of an input.
enum class InputType : std::uint8_t {
  kNumber,         ///< By `read_number`. In a column: the nearest REAL, or NaN for NULL.
  kValue,          ///< Any type, as stored. In a column: a `PackedValue`.
  kPresence,       ///< The same, but only whether the value is missing has to be kept.
  kDistinctValue,  ///< The same, but values that are equal under their collation are identical.
};

/// NULL or empty text, which measures of any type skip.
inline bool is_missing(Value value) {
  return value.is_null() || (value.is_text() && value.bytes().empty());
}

/// Which events besides those of its frame a result depends on.
enum class EventContext : std::uint8_t {
  kFrameOnly,
  kPreviousReading,   ///< The latest event before the window whose first input is not NULL.
  kAdjacentReadings,  ///< That, and the earliest such event after the window.
  kEarlierEvents,     ///< Any up to and including the window's end.
};

enum class ResultType : std::uint8_t { kReal, kInteger, kBlob, kInputValue };

/// A call's literal arguments after its inputs, parsed.
struct MeasureParameters {
  double number = 0;  ///< Such as a percentile's fraction, `alpha=`, or the rows of `lag`.
  std::optional<Duration> duration;
};

struct MeasureDefinition;

/// A measure with its parameters, such as `percentile(…, 99)`.
struct MeasureCall {
  const MeasureDefinition* definition = nullptr;
  MeasureParameters parameters;
};

constexpr std::size_t kMaxMeasureInputs = 2;

/// The events of one key, in time order; equal times are in source order.
struct MeasureInput {
  const TimeColumn* times = nullptr;  ///< Null in a partition, which has no times.
  std::array<std::span<const double>, kMaxMeasureInputs> columns;
  const ValueDictionary* dictionary = nullptr;  ///< Never null.
};

/// Consecutive result rows of one key.
struct FrameBatch {
  std::span<const Frame> frames;
  /// The bounds of each frame. Present if the measure's context is not `kFrameOnly`, unless it
  /// is rolling only.
  std::span<const Window> windows;
  /// In rolling windows, row i belongs to the event `first_event + i`.
  std::size_t first_event = 0;
  /// Under OFFSET in a rolling view, the moved position of each row. Otherwise empty.
  std::span<const RowPosition> offset_rows;
};

/// Where the results of one call go: a cell for each frame of the batch.
struct ResultWriter {
  double* cells = nullptr;  ///< A REAL, NaN for NULL, or a `PackedValue` of the input's dictionary.
  std::vector<std::string>* blobs = nullptr;

  void set_count(std::size_t row, std::uint64_t count) const {
    cells[row] = PackedValue(PackedValue::Tag::kInteger, count).to_cell();
  }

  void set_blob(std::size_t row, std::string bytes) const {
    blobs->push_back(std::move(bytes));
    cells[row] = PackedValue(PackedValue::Tag::kResultBlob, blobs->size() - 1).to_cell();
  }
};

struct EvaluatorContext {
  InterruptChecker* interrupt = nullptr;  ///< Never null.
  WindowKind window_kind = WindowKind::kPartition;
  const Axis* axis = nullptr;  ///< Null in a partition.
  std::optional<Ticks> max_gap;
  /// On a grid, the declared size of the measure's windows. Null if they are unbounded.
  const Interval* window_size = nullptr;
};

/// Computes one or more calls over the same inputs and frames, from columns. It belongs to one
/// thread, and is reused for each key.
///
/// Frames usually move forward, and must then cost amortised O(1) or O(log n) for each event that
/// enters or leaves. Results are correct for any sequence of frames, and do not depend on it.
///
/// Streams evaluate measures that have a `PartialAggregate` over columns that are still growing.
/// Those evaluators read neither `times` nor any cell past the frames that they have been given.
class FrameEvaluator {
 public:
  FrameEvaluator() = default;
  FrameEvaluator(const FrameEvaluator&) = delete;
  FrameEvaluator& operator=(const FrameEvaluator&) = delete;
  virtual ~FrameEvaluator() = default;

  /// Starts on another key, whose data stays valid until the next call. Keys may have one event.
  virtual void start_key(const MeasureInput& input) = 0;

  /// `results` has a writer for each of the calls that the evaluator was created for.
  virtual void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) = 0;
};

/// Computes calls from rows that enter and leave one at a time: for SQL aggregates, window
/// functions and streams. Inputs of type `kNumber` are INTEGER, REAL or NULL.
class RowAccumulator {
 public:
  RowAccumulator() = default;
  RowAccumulator(const RowAccumulator&) = delete;
  RowAccumulator& operator=(const RowAccumulator&) = delete;
  virtual ~RowAccumulator() = default;

  /// Rows enter in order, which breaks ties. The bytes of `inputs` are valid only for this call.
  virtual void add_row(std::span<const Value> inputs) = 0;

  /// Adds a row for each of `numbers`, none NaN, if the only input is a `kNumber`.
  virtual void add_numbers(std::span<const double> numbers) {
    for (const double x : numbers) add_row(std::array{Value::real(x)});
  }

  /// Removes a row with these inputs, usually the oldest. An error if there is none.
  virtual void remove_row(std::span<const Value> inputs) = 0;

  /// `call` is the one that this was created for. If that is `kFrameOnly`, it may also be any other
  /// with the same `create_row_accumulator`. The bytes of the result are valid until the next call.
  virtual Value get_result(const MeasureCall& call) = 0;
};

/// The exact state of one call over some events, whose size does not grow with their count. Streams
/// store one for each key and slice of time, so the serialized form is part of their format.
class PartialAggregate {
 public:
  PartialAggregate() = default;
  PartialAggregate(const PartialAggregate&) = delete;
  PartialAggregate& operator=(const PartialAggregate&) = delete;
  virtual ~PartialAggregate() = default;

  /// Events come in any order of time; those of one time come in source order.
  virtual void add_event(Ticks time, std::span<const Value> inputs) = 0;

  /// `other` is of the same call. Among equal times, its events come after these.
  virtual void merge(const PartialAggregate& other) = 0;
  virtual void clear() = 0;

  /// Appends the state to `bytes`.
  virtual void serialize(std::string& bytes) const = 0;
  /// Replaces the state. Corrupt bytes are `reader`'s error.
  virtual void deserialize(ByteReader& reader) = 0;

  /// The bytes of the result are valid until the next call.
  virtual Value get_result() = 0;
};

struct MeasureDefinition {
  std::string_view name;
  std::string_view signature;  ///< Such as `percentile(x, percent)`, for error messages.
  std::span<const InputType> input_types;
  ResultType result_type = ResultType::kReal;
  EventContext required_context = EventContext::kFrameOnly;
  bool depends_on_event_order = false;  ///< Among events of one time.
  bool is_rolling_only = false;
  bool is_sql_function = false;  ///< Registered under `name`, through `create_row_accumulator`.
  std::uint8_t variant = 0;      ///< Selects the result, among definitions that share one state.

  std::size_t min_parameter_count = 0;
  std::size_t max_parameter_count = 0;  ///< At most 1 in a SQL function.
  /// An error for an invalid value. Null if there are no parameters.
  MeasureParameters (*parse_parameters)(std::span<const Value> parameters) = nullptr;
  /// How far `MeasureParameters::number` may differ between the rows of a SQL aggregate.
  double parameter_tolerance = 0;

  /// Calls that have the same factory, inputs and frames share one evaluator, and so its state.
  std::unique_ptr<FrameEvaluator> (*create_evaluator)(std::span<const MeasureCall> calls,
                                                      const EvaluatorContext& context) = nullptr;
  /// Null unless the measure is `kFrameOnly` and not rolling only, or is a SQL function.
  std::unique_ptr<RowAccumulator> (*create_row_accumulator)(const MeasureCall& call,
                                                            InterruptChecker& interrupt) = nullptr;
  /// Null if the state would grow with the number of events.
  std::unique_ptr<PartialAggregate> (*create_partial_aggregate)(const MeasureCall& call) = nullptr;
};

}  // namespace hopper
