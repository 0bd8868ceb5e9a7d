// The fuzz targets. Each comment gives the fields of an input, which `|` separates.
#pragma once

#include <string_view>
#include <vector>

#include "fuzz/connection.h"

namespace hopper::fuzz {

/// The results of the statements that reach the parser under test, always in the same order.
using Results = std::vector<Result>;

/// time | options…
Results fuzz_times(std::string_view input);
/// time | size | hop
Results fuzz_durations(std::string_view input);
/// time | size | hop | options…
Results fuzz_options(std::string_view input);
/// value | value | value | percent or decimal mark
Results fuzz_numbers(std::string_view input);
/// time | value | key | options…
Results fuzz_charts(std::string_view input);
/// module | time | heartbeat | the arguments of CREATE VIRTUAL TABLE
Results fuzz_definitions(std::string_view input);

// The decoders' targets edit valid data: see edits.h.

/// sample index | edits…
Results fuzz_series(std::string_view input);
/// sample index | edits…
Results fuzz_sketches(std::string_view input);
/// stream | shadow table suffix | column | row index | a new value, or edits…
Results fuzz_stream_storage(std::string_view input);
/// shadow table suffix | column | row index | a new value, or edits…
Results fuzz_columnstore(std::string_view input);

}  // namespace hopper::fuzz
