#include "measure/distinct_sketch.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "events/key.h"
#include "measure/sketch_format.h"

namespace hopper {
namespace {

constexpr int kRegisterIndexBits = 14;
constexpr std::size_t kRegisterCount = 1U << kRegisterIndexBits;
constexpr int kRankBits = 6;
constexpr unsigned kRankMask = (1U << kRankBits) - 1;
constexpr std::uint8_t kMaxRank = 64 - kRegisterIndexBits + 1;

constexpr std::size_t kMaxHashCount = 128;
constexpr std::size_t kMaxSparseRegisterCount = kRegisterCount / 4;

/// The first byte of the payload.
enum class DistinctEncoding : std::uint8_t { kHashes, kSparseRegisters, kDenseRegisters };

using Registers = std::span<const std::uint8_t>;

std::uint64_t hash_sketch_value(Value value) {
  value = canonicalize_key(value);
  // The seeds are part of the format: 1 for INTEGER, 2 for REAL, 3 for TEXT and 4 for BLOB.
  const std::uint64_t seed = std::to_underlying(value.type());
  static_assert(std::to_underlying(Value::Type::kInteger) == 1 &&
                std::to_underlying(Value::Type::kBlob) == 4);
  if (value.has_bytes()) {
    return XXH3_64bits_withSeed(value.bytes().data(), value.bytes().size(), seed);
  }
  const std::int64_t bits =
      value.is_real() ? std::bit_cast<std::int64_t>(value.as_real()) : value.as_integer();
  return XXH3_64bits_withSeed(&bits, sizeof bits, seed);
}

char* put_sparse_registers(char* output, Registers registers) {
  std::size_t next_index = 0;
  for (std::size_t first = 0; first < kRegisterCount; first += 8) {
    auto word = load<std::uint64_t>(reinterpret_cast<const char*>(&registers[first]));
    while (word != 0) {
      const int shift = std::countr_zero(word) & ~7;
      const std::size_t index = first + static_cast<std::size_t>(shift / 8);
      output = put_varint(output, (index - next_index) << kRankBits | registers[index]);
      next_index = index + 1;
      word &= ~(std::uint64_t{0xFF} << shift);
    }
  }
  return output;
}

void read_sparse_registers(ByteReader& payload, std::span<std::uint8_t> registers) {
  for (std::size_t index = 0; !payload.done(); ++index) {
    const UInt128 token = payload.varint();
    payload.require(token >> kRankBits < kRegisterCount - index);
    index += static_cast<std::size_t>(token >> kRankBits);
    registers[index] = static_cast<std::uint8_t>(token & kRankMask);
  }
}

/// Four registers in three bytes.
char* put_dense_registers(char* output, Registers registers) {
  for (std::size_t first = 0; first < kRegisterCount; first += 4) {
    std::uint32_t word = 0;
    for (unsigned i = 0; i < 4; ++i) word |= std::uint32_t{registers[first + i]} << (kRankBits * i);
    for (unsigned i = 0; i < 3; ++i) *output++ = static_cast<char>(word >> (8 * i));
  }
  return output;
}

void read_dense_registers(ByteReader& payload, std::span<std::uint8_t> registers) {
  constexpr std::size_t kEncodedSize = kRegisterCount / 4 * 3;
  const char* input = payload.bytes(kEncodedSize).data();
  for (std::size_t first = 0; first < kRegisterCount; first += 4) {
    std::uint32_t word = 0;
    for (unsigned i = 0; i < 3; ++i) word |= std::uint32_t{load<std::uint8_t>(input++)} << (8 * i);
    for (unsigned i = 0; i < 4; ++i) registers[first + i] = word >> (kRankBits * i) & kRankMask;
  }
}

/// Ertl's sigma: x + the sum over k >= 1 of 2^(k - 1) x^(2^k), for x below 1.
double compute_sigma(double x) {
  double sum = x;
  for (double weight = 1; x > 0x1p-80; weight *= 2) {
    x *= x;
    sum += weight * x;
  }
  return sum;
}

// Ertl's correction for registers at kMaxRank is left out: it matters only near 2^64 values.
double estimate_from_registers(Registers registers) {
  std::array<std::uint32_t, kMaxRank + 1> rank_counts{};
  for (const std::uint8_t rank : registers) ++rank_counts[rank];
  double sum = 0;
  for (std::size_t rank = kMaxRank; rank > 0; --rank) sum = (sum + rank_counts[rank]) / 2;
  constexpr double kCount = kRegisterCount;
  sum += kCount * compute_sigma(rank_counts[0] / kCount);
  return kCount * kCount / (2 * std::numbers::ln2 * sum);
}

}  // namespace

inline void DistinctSketch::update_register(std::uint64_t hash) {
  const int rank =
      std::countl_zero(hash << kRegisterIndexBits | 1U << (kRegisterIndexBits - 1)) + 1;
  std::uint8_t& highest_rank =
      registers_[static_cast<std::size_t>(hash >> (64 - kRegisterIndexBits))];
  highest_rank = std::max(highest_rank, static_cast<std::uint8_t>(rank));
}

inline void DistinctSketch::add_hash(std::uint64_t hash) {
  if (!registers_.empty()) return update_register(hash);
  hashes_.insert(hash);
  if (hashes_.size() > kMaxHashCount) convert_to_registers();
}

void DistinctSketch::add_value(Value value) { add_hash(hash_sketch_value(value)); }

void DistinctSketch::convert_to_registers() {
  registers_.resize(kRegisterCount);
  for (const std::uint64_t hash : hashes_) update_register(hash);
  hashes_.clear();
}

void DistinctSketch::merge(const DistinctSketch& other) {
  for (const std::uint64_t hash : other.hashes_) add_hash(hash);
  if (other.registers_.empty()) return;
  convert_to_registers();
  std::ranges::transform(registers_, other.registers_, registers_.begin(),
                         [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
}

void DistinctSketch::merge_payload(ByteReader payload) { merge(decode_payload(payload)); }

void DistinctSketch::clear() {
  hashes_.clear();
  registers_.clear();
}

void DistinctSketch::encode(std::string& bytes) const {
  start_sketch(bytes, SketchKind::kDistinct);
  const std::size_t header_size = bytes.size();
  bytes.resize(header_size + 1 + hashes_.size() * sizeof(std::uint64_t) + registers_.size());
  char* output = bytes.data() + header_size;
  if (registers_.empty()) {
    std::vector<std::uint64_t> hashes(hashes_.begin(), hashes_.end());
    std::ranges::sort(hashes);
    output = put_fixed(output, DistinctEncoding::kHashes);
    for (const std::uint64_t hash : hashes) output = put_fixed(output, hash);
  } else {
    std::uint16_t used_count = 0;  // A narrow sum, which vectorizes well.
    for (const std::uint8_t rank : registers_) used_count += rank != 0 ? 1 : 0;
    output =
        used_count <= kMaxSparseRegisterCount
            ? put_sparse_registers(put_fixed(output, DistinctEncoding::kSparseRegisters),
                                   registers_)
            : put_dense_registers(put_fixed(output, DistinctEncoding::kDenseRegisters), registers_);
  }
  bytes.resize(static_cast<std::size_t>(output - bytes.data()));
  finish_sketch(bytes);
}

DistinctSketch DistinctSketch::decode_payload(ByteReader payload) {
  DistinctSketch sketch;
  const auto encoding = payload.fixed<DistinctEncoding>();
  payload.require(encoding <= DistinctEncoding::kDenseRegisters && !payload.done());
  if (encoding == DistinctEncoding::kHashes) {
    payload.require(payload.get_remaining_size() <= kMaxHashCount * sizeof(std::uint64_t));
    sketch.hashes_.reserve(payload.get_remaining_size() / sizeof(std::uint64_t));
    while (!payload.done()) sketch.hashes_.insert(payload.fixed<std::uint64_t>());
    return sketch;
  }
  sketch.registers_.resize(kRegisterCount);
  if (encoding == DistinctEncoding::kSparseRegisters) {
    read_sparse_registers(payload, sketch.registers_);
  } else {
    read_dense_registers(payload, sketch.registers_);
  }
  const std::uint8_t max_rank = std::ranges::max(sketch.registers_);
  payload.require(payload.done() && max_rank > 0 && max_rank <= kMaxRank);
  return sketch;
}

std::int64_t DistinctSketch::estimate_count(ByteReader payload) {
  const DistinctSketch sketch = decode_payload(payload);
  if (sketch.registers_.empty()) return static_cast<std::int64_t>(sketch.hashes_.size());
  return std::llround(
      std::clamp<double>(estimate_from_registers(sketch.registers_), kMaxHashCount + 1, 0x1p62));
}

}  // namespace hopper
