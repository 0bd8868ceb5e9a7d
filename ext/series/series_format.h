// The blob that `timeseries` gives and the one-pass tables take. It is not a storage format.
//
//   series: "hopper", version (1 byte), time type (1), the blob's length (8), a hash of the rest
//           (8), then each key, ascending
//   key:    the value, the count of its events (varint), their length (varint), the events
//   event:  as in an `EventLog` with one cell
//
// The hash is not verified. It makes the header identify the series, so that a table that is
// started again on the same series sees that without reading it.
#pragma once

#include <cstdint>
#include <string_view>

namespace hopper {

constexpr std::string_view kSeriesMagic = "hopper";
constexpr std::uint8_t kSeriesVersion = 2;
constexpr std::size_t kSeriesHeaderSize = 24;

enum class SeriesTimes : std::uint8_t { kNone, kNumbers, kText };

}  // namespace hopper
