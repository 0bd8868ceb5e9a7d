#include "measure/sketch_format.h"

#include <xxhash.h>

#include <cstdint>
#include <utility>

#include "measure/distinct_sketch.h"
#include "measure/percentile_sketch.h"
#include "support/error.h"

namespace hopper {
namespace {

constexpr char kSketchMagic = 'h';
constexpr char kSketchVersion = 1;
constexpr std::size_t kSketchHeaderSize = 3;

constexpr const char* kCorruptSketchMessage =
    "the sketch is corrupt; store it unchanged as a BLOB, or compute it again from its values";

using Checksum = std::uint32_t;

Checksum compute_checksum(std::string_view bytes) {
  return static_cast<Checksum>(XXH3_64bits(bytes.data(), bytes.size()));
}

bool has_sketch_header(Value value) {
  if (value.type() != Value::Type::kBlob || value.bytes().size() < kSketchHeaderSize) return false;
  const auto kind = static_cast<SketchKind>(value.bytes()[1]);
  return value.bytes()[0] == kSketchMagic &&
         (kind == SketchKind::kPercentile || kind == SketchKind::kDistinct);
}

}  // namespace

std::string_view get_sketch_function_name(SketchKind kind) {
  return kind == SketchKind::kPercentile ? "percentile_sketch" : "distinct_sketch";
}

SketchPayload read_sketch_payload(Value sketch) {
  if (!has_sketch_header(sketch)) {
    fail(
        "{} is not a sketch; pass the BLOB that percentile_sketch(x) or distinct_sketch(x) returns",
        describe(sketch));
  }
  const std::string_view bytes = sketch.bytes();
  if (bytes[2] != kSketchVersion) {
    fail("the sketch has format version {}; it is corrupt, or needs a newer release of hopper",
         static_cast<int>(static_cast<std::uint8_t>(bytes[2])));
  }
  ByteReader reader(bytes, kCorruptSketchMessage);
  reader.require(bytes.size() > kSketchHeaderSize + sizeof(Checksum));
  const std::string_view content = reader.bytes(bytes.size() - sizeof(Checksum));
  reader.require(reader.fixed<Checksum>() == compute_checksum(content));
  return {static_cast<SketchKind>(bytes[1]),
          {content.substr(kSketchHeaderSize), kCorruptSketchMessage}};
}

SketchKind validate_sketch(Value sketch) {
  const SketchPayload payload = read_sketch_payload(sketch);
  if (payload.kind == SketchKind::kPercentile) {
    PercentileSketch::estimate_quantile(payload.reader, 0);
  } else {
    DistinctSketch().merge_payload(payload.reader);
  }
  return payload.kind;
}

void start_sketch(std::string& bytes, SketchKind kind) {
  bytes.assign({kSketchMagic, std::to_underlying(kind), kSketchVersion});
}

void finish_sketch(std::string& bytes) {
  const Checksum checksum = compute_checksum(bytes);
  bytes.resize(bytes.size() + sizeof checksum);
  put_fixed(bytes.data() + bytes.size() - sizeof checksum, checksum);
}

}  // namespace hopper
