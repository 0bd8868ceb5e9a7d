// The content of NAME_state. docs/stream-format.md specifies how it is stored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/value.h"
#include "time/raw_time.h"
#include "time/ticks.h"

namespace hopper {

constexpr const char* kCorruptStreamMessage =
    "the stream's own tables are corrupt; restore them from a backup, or drop the stream and "
    "create it again";

inline void require_intact_stream(bool is_intact) {
  if (!is_intact) fail("{}", std::string_view(kCorruptStreamMessage));
}

enum class TimeType : std::uint8_t {
  kNone,
  kUndecided,  ///< Only `'now'` heartbeats have been inserted.
  kText,
  kNumbers,
};

/// The options that `hopper_command` can change.
constexpr std::array<std::string_view, 5> kMutableOptionNames{"lateness", "max_ahead", "max_events",
                                                              "rejects", "retention"};

/// The values that replace those of CREATE, in the order of `kMutableOptionNames`.
using OptionOverrides = std::array<std::optional<std::string>, kMutableOptionNames.size()>;

struct StreamState {
  [[nodiscard]] bool has_time_type() const { return time_type >= TimeType::kText; }

  RawTime created;
  TimeType time_type = TimeType::kNone;
  /// The windows that are over at this watermark are closed for every key.
  Ticks closed_through = -kFarFuture;
  OwnedValue watermark;
  std::int64_t buffered_count = 0;
  /// The highest rowid that a row of NAME_windows has had.
  std::int64_t last_rowid = 0;
  /// No window that starts before this is written: a predecessor's shorter windows end here.
  std::optional<Ticks> adopted_end;
  /// For each input, the `SketchKind` that it holds, or a space.
  std::string sketch_kinds;
  /// An adopted table lacks columns, which the next insert adds.
  bool has_missing_columns = false;
  OptionOverrides overrides;
};

}  // namespace hopper
