#pragma once

#include <cstdint>
#include <span>

#include "events/event_source.h"
#include "executor/computation.h"
#include "scan/source.h"

namespace hopper {

/// A rowid that is the same whichever conditions selected the row. SQLite relies on that when it
/// unites the branches of an OR, and in a RIGHT JOIN. It is a 64-bit hash of the call, the key and
/// the bounds.
std::int64_t compute_rowid(std::uint64_t call_hash, std::span<const SourceColumn> keys,
                           const EventSource& source, const ResultBatch::Row& row);

}  // namespace hopper
