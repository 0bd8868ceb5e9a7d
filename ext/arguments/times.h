// The one reader of times, and the one of durations.
#pragma once

#include <expected>
#include <optional>
#include <string_view>

#include "support/value.h"
#include "time/duration.h"
#include "time/iso_parser.h"
#include "time/raw_time.h"
#include "time/time_fields.h"

namespace hopper {

/// Nothing for NULL or a NULL marker. Does not throw; `read_time` gives the message for an error.
std::expected<std::optional<RawTime>, TimeError> try_read_time(Value value);

/// `read_time` for blobs, and for text that `parse_iso_time` rejects.
std::optional<RawTime> read_other_time(Value value);

/// Nothing for a missing time, and an error for one that cannot be read.
[[gnu::always_inline]] inline std::optional<RawTime> read_time(Value value) {
  if (value.is_integer()) return RawTime{RawTime::Kind::kInteger, value.as_integer()};
  if (value.is_real()) return RawTime::from_real(value.as_real());
  if (value.is_text()) {
    if (const std::optional<RawTime> time = parse_iso_time(value.bytes())) return time;
  }
  return value.is_null() ? std::nullopt : read_other_time(value);
}

/// Whether the value is the word `now`.
bool is_now_keyword(Value value);

enum class ZeroDuration : std::uint8_t { kRejected, kAllowed };

/// `role` names the argument in messages.
Duration read_duration(Value value, std::string_view role,
                       ZeroDuration zero = ZeroDuration::kRejected);

}  // namespace hopper
