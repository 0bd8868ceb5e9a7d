// The header and checksum that every sketch has. docs/sketches.md specifies the format.
#pragma once

#include <string>
#include <string_view>

#include "support/bytes.h"
#include "support/value.h"

namespace hopper {

/// The second byte of a sketch.
enum class SketchKind : char { kPercentile = 'P', kDistinct = 'D' };

/// The name of the aggregate that creates this kind.
std::string_view get_sketch_function_name(SketchKind kind);

struct SketchPayload {
  SketchKind kind;
  ByteReader reader;
};

/// Checks the header and the checksum. Any value but an intact sketch is an error.
SketchPayload read_sketch_payload(Value sketch);

/// The kind of a sketch. It decodes all of it, and any value but an intact sketch is an error.
SketchKind validate_sketch(Value sketch);

/// Replaces `bytes` with the header.
void start_sketch(std::string& bytes, SketchKind kind);

/// Appends the checksum.
void finish_sketch(std::string& bytes);

}  // namespace hopper
