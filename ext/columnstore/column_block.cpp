#include "columnstore/column_block.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "events/packed_value.h"
#include "time/calendar.h"

namespace hopper {
namespace {

enum class CellType : std::uint8_t { kNull, kReal, kInteger, kDictionaryCode, kEmptyText };

constexpr std::uint8_t kBinaryExponent = 255;
// All are exact, so the division that decodes a decimal rounds as parsing its digits does.
constexpr std::array kDecimalDivisors{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

std::optional<std::int64_t> scale_to_integer(std::int64_t bits, double divisor) {
  const double scaled = std::bit_cast<double>(bits) * divisor;
  if (!(std::abs(scaled) < 0x1p53)) return std::nullopt;
  const auto integer = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
  const bool is_exact = std::bit_cast<std::int64_t>(static_cast<double>(integer) / divisor) == bits;
  return is_exact ? std::optional(integer) : std::nullopt;
}

/// Replaces the bits of all REALs by decimals if they have one exponent, and returns that.
template <class IsReal>
std::uint8_t convert_to_decimals(std::vector<std::int64_t>& payloads, IsReal is_real) {
  std::vector<std::int64_t> decimals = payloads;
  std::uint8_t exponent = 0;
  for (std::size_t row = 0; row < payloads.size();) {
    const std::optional<std::int64_t> decimal =
        is_real(row) ? scale_to_integer(payloads[row], kDecimalDivisors[exponent]) : payloads[row];
    if (decimal) {
      decimals[row++] = *decimal;
      continue;
    }
    do {
      if (++exponent == kDecimalDivisors.size()) return kBinaryExponent;
    } while (!scale_to_integer(payloads[row], kDecimalDivisors[exponent]));
    row = 0;
  }
  payloads = std::move(decimals);
  return exponent;
}

std::string format_block(std::uint8_t exponent, std::span<const std::int64_t> types,
                         std::span<const std::int64_t> payloads) {
  std::string bytes(1, static_cast<char>(exponent));
  append_packed_integers(bytes, types);
  append_packed_integers(bytes, payloads);
  return bytes;
}

bool has_real_payload(RawTime time) {
  return !time.is_text() && time.kind != RawTime::Kind::kInteger;
}

std::pair<CellType, std::int64_t> split_cell(PackedValue cell) {
  using enum PackedValue::Tag;
  if (cell.is_real()) return {CellType::kReal, static_cast<std::int64_t>(cell.bits())};
  if (cell.has_tag(kInteger)) return {CellType::kInteger, cell.as_integer()};
  if (cell.has_tag(kDictionaryCode)) return {CellType::kDictionaryCode, cell.as_integer()};
  return {cell.has_tag(kEmptyText) ? CellType::kEmptyText : CellType::kNull, 0};
}

void require_intact(bool condition) {
  if (!condition) fail("{}", std::string_view(kCorruptCopyMessage));
}

}  // namespace

std::string encode_time_block(std::span<const RawTime> times) {
  std::vector<std::int64_t> kinds(times.size());
  std::vector<std::int64_t> payloads(times.size());
  for (std::size_t row = 0; row < times.size(); ++row) {
    kinds[row] = std::to_underlying(times[row].kind);
    payloads[row] = times[row].bits;
  }
  const std::uint8_t exponent = convert_to_decimals(
      payloads, [times](std::size_t row) { return has_real_payload(times[row]); });
  return format_block(exponent, kinds, payloads);
}

std::string encode_cell_block(std::span<const double> cells) {
  std::vector<std::int64_t> types(cells.size());
  std::vector<std::int64_t> payloads(cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto [type, payload] = split_cell(PackedValue(cells[row]));
    types[row] = std::to_underlying(type);
    payloads[row] = payload;
  }
  const std::uint8_t exponent = convert_to_decimals(
      payloads, [cells](std::size_t row) { return PackedValue(cells[row]).is_real(); });
  // A missing cell repeats another's payload, so that it does not widen the range.
  const auto is_missing_cell = [](double cell) { return PackedValue(cell).is_missing(); };
  const auto present = std::ranges::find_if_not(cells, is_missing_cell);
  const std::int64_t filler =
      present == cells.end() ? 0 : payloads[static_cast<std::size_t>(present - cells.begin())];
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (is_missing_cell(cells[row])) payloads[row] = filler;
  }
  return format_block(exponent, types, payloads);
}

ColumnBlock::ColumnBlock(std::string_view bytes, std::size_t row_count) {
  ByteReader in(bytes, kCorruptCopyMessage);
  const auto exponent = in.fixed<std::uint8_t>();
  in.require(exponent < kDecimalDivisors.size() || exponent == kBinaryExponent);
  if (exponent != kBinaryExponent) divisor_ = kDecimalDivisors[exponent];
  types_ = PackedIntegers(in, row_count);
  payloads_ = PackedIntegers(in, row_count);
  in.require(in.done());
}

inline double ColumnBlock::decode_real(std::int64_t payload) const {
  if (divisor_ != 0) return static_cast<double>(payload) / divisor_;
  const auto real = std::bit_cast<double>(payload);
  // Any other NaN would be a `PackedValue` with a tag.
  return std::isnan(real) ? kNullCell : real;
}

RawTime ColumnBlock::get_time(std::size_t row, bool is_text) const {
  const auto kind = static_cast<std::uint8_t>(types_[row]);
  RawTime time{static_cast<RawTime::Kind>(kind), payloads_[row]};
  if (has_real_payload(time)) time.bits = std::bit_cast<std::int64_t>(decode_real(time.bits));
  require_intact(RawTime::is_valid_kind(kind) && time.is_text() == is_text &&
                 (!is_text || is_near_calendar(time.bits)));
  return time;
}

void ColumnBlock::decode_times(Frame rows, KeyEvents& events, std::size_t first_event) const {
  const Axis& axis = events.get_axis();
  const auto kind = static_cast<RawTime::Kind>(types_[0]);
  const auto [min, max] = payloads_.get_limits();
  if (types_.is_constant() && axis.is_plain({kind, min}) && axis.is_plain({kind, max}) &&
      (!axis.is_text() || (is_near_calendar(min) && is_near_calendar(max)))) {
    // A copy, which the compiler knows that the stores do not alias.
    const PackedIntegers payloads = payloads_;
    std::int64_t* times = events.get_plain_times() + first_event;
    for (std::size_t row = rows.begin; row < rows.end; ++row) *times++ = payloads[row];
    return;
  }
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    events.set_time(first_event++, get_time(row, axis.is_text()));
  }
}

inline double ColumnBlock::decode_cell(std::size_t row, std::span<const double> dictionary,
                                       bool is_numeric) const {
  const auto type = static_cast<CellType>(types_[row]);
  const std::int64_t payload = payloads_[row];
  if (type <= CellType::kReal) {
    const double real = decode_real(payload);
    return type == CellType::kNull ? kNullCell : real;
  }
  require_intact(!is_numeric);
  if (type == CellType::kInteger) return PackedValue::from_integer(payload).to_cell();
  if (type == CellType::kEmptyText) return PackedValue(PackedValue::Tag::kEmptyText, 0).to_cell();
  require_intact(static_cast<std::uint64_t>(payload) < dictionary.size());
  return dictionary[static_cast<std::size_t>(payload)];
}

void ColumnBlock::decode_cells(Frame rows, std::span<const double> dictionary, bool is_numeric,
                               double* cells) const {
  const PackedIntegers payloads = payloads_;
  const auto decode_each = [&](auto decode) {
    for (std::size_t row = rows.begin; row < rows.end; ++row) *cells++ = decode(payloads[row]);
  };
  const auto type = types_.is_constant() ? static_cast<CellType>(types_[0]) : CellType::kNull;
  if (type == CellType::kReal && divisor_ == 1) {
    decode_each([](std::int64_t payload) { return static_cast<double>(payload); });
  } else if (type == CellType::kReal) {
    decode_each([block = *this](std::int64_t payload) { return block.decode_real(payload); });
  } else if (type == CellType::kInteger && !is_numeric) {
    decode_each([](std::int64_t payload) { return PackedValue::from_integer(payload).to_cell(); });
  } else {
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      *cells++ = decode_cell(row, dictionary, is_numeric);
    }
  }
}

}  // namespace hopper
