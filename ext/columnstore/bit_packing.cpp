#include "columnstore/bit_packing.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace hopper {
namespace {

// With up to 7 bits before it in its first byte, such a value still fits one 64-bit load.
constexpr std::size_t kMaxUnalignedWidth = 56;
constexpr std::size_t kPaddingSize = 7;

std::size_t get_packed_size(std::size_t count, std::size_t width) {
  return width == 0 ? 0 : (count * width + 7) / 8 + kPaddingSize;
}

}  // namespace

void append_packed_integers(std::string& bytes, std::span<const std::int64_t> values) {
  const auto [min, max] = std::ranges::minmax(values);
  const auto get_distance = [min](std::int64_t value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(min);
  };
  std::uint64_t stride = std::max<std::uint64_t>(get_distance(max), 1);
  for (std::size_t i = 0; i < values.size() && stride > 1; ++i) {
    if (const std::uint64_t rest = get_distance(values[i]) % stride)
      stride = std::gcd(stride, rest);
  }
  auto width = static_cast<std::size_t>(std::bit_width(get_distance(max) / stride));
  if (width > kMaxUnalignedWidth) width = 64;

  append_signed_varint(bytes, min);
  append_varint(bytes, stride);
  bytes += static_cast<char>(width);
  if (width == 0) return;
  const std::size_t start = bytes.size();
  bytes.resize(start + get_packed_size(values.size(), width));
  char* out = &bytes[start];
  std::uint64_t pending = 0;
  std::size_t pending_width = 0;
  for (const std::int64_t value : values) {
    pending |= (stride == 1 ? get_distance(value) : get_distance(value) / stride) << pending_width;
    pending_width += width;
    put_fixed(out, pending);
    out += pending_width / 8;
    pending = pending_width == 64 ? 0 : pending >> (pending_width & ~std::size_t{7});
    pending_width %= 8;
  }
}

PackedIntegers::PackedIntegers(ByteReader& in, std::size_t count)
    : base_(static_cast<std::uint64_t>(in.signed_varint())),
      stride_(static_cast<std::uint64_t>(in.varint())),
      width_(in.fixed<std::uint8_t>()) {
  in.require(width_ <= kMaxUnalignedWidth || width_ == 64);
  if (width_ == 0) return;
  mask_ = UINT64_MAX >> (64 - width_);
  data_ = in.bytes(get_packed_size(count, width_)).data();
}

std::pair<std::int64_t, std::int64_t> PackedIntegers::get_limits() const {
  const auto min = static_cast<std::int64_t>(base_);
  const UInt128 distance = UInt128{stride_} * mask_;
  const std::uint64_t max_distance = std::uint64_t{INT64_MAX} - base_;
  if (distance > max_distance) return {INT64_MIN, INT64_MAX};
  return {min, static_cast<std::int64_t>(min + static_cast<Int128>(distance))};
}

}  // namespace hopper
