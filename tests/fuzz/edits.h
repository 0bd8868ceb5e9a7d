// Applies a fuzz input to valid data, so that the decoders' targets need no copy of a format.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "fuzz/connection.h"

namespace hopper::fuzz {

/// The number that `field` starts with, modulo `count`.
std::size_t parse_index(const std::string& field, std::size_t count);

/// Each edit is three fields: an offset, the count of bytes to delete, and the bytes to insert.
std::string apply_edits(std::string bytes, std::span<const std::string> edits);

/// Both are fields.
struct CellChange {
  std::string old_value;
  std::string new_value;
};

/// Changes a cell of a table of the virtual table `owner`. `fields` are the table's suffix, the
/// column, the row index, and then a new value or edits. Nothing if there is no such cell, or if a
/// constraint rejects the change.
std::optional<CellChange> corrupt_cell(Connection& db, const std::string& owner,
                                       std::span<const std::string> fields);

}  // namespace hopper::fuzz
