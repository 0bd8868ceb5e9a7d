// Up to 4,096 consecutive times or cells of one column of a row group.
//
//   exponent (1 byte), the types (packed integers), the payloads (packed integers)
//
// A time's type is its `RawTime::Kind`, and a cell's a `CellType`. The payload of a REAL is its
// bits if the exponent is 255, and otherwise the integer that gives it when divided by 10^exponent.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "columnstore/bit_packing.h"
#include "events/key_events.h"
#include "time/raw_time.h"

namespace hopper {

constexpr std::size_t kRowsPerBlock = 4096;
constexpr const char* kCorruptCopyMessage =
    "the columnstore is corrupt; run INSERT INTO the view(hopper_command) VALUES ('rebuild')";

/// Neither list is empty. A dictionary code in a cell is an index into the column's dictionary.
std::string encode_time_block(std::span<const RawTime> times);
std::string encode_cell_block(std::span<const double> cells);

/// A view of an encoded block. Decoding is safe for any bytes, and from several threads.
class ColumnBlock {
 public:
  ColumnBlock() = default;
  ColumnBlock(std::string_view bytes, std::size_t row_count);

  /// An error if it is not a valid time of the type `is_text`.
  [[nodiscard]] RawTime get_time(std::size_t row, bool is_text) const;

  /// Writes the times of `rows` to `events`, from `first_event` on.
  void decode_times(Frame rows, KeyEvents& events, std::size_t first_event) const;

  /// `dictionary` has the cell for each code. If `is_numeric`, all cells must be REAL or NULL.
  void decode_cells(Frame rows, std::span<const double> dictionary, bool is_numeric,
                    double* cells) const;

 private:
  [[nodiscard]] double decode_real(std::int64_t payload) const;
  [[nodiscard]] double decode_cell(std::size_t row, std::span<const double> dictionary,
                                   bool is_numeric) const;

  double divisor_ = 0;  // 0 if REALs are stored as their bits.
  PackedIntegers types_;
  PackedIntegers payloads_;
};

}  // namespace hopper
