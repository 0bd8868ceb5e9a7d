#pragma once

#include <cstddef>
#include <cstdint>

#include "support/buffer.h"
#include "support/int128.h"
#include "support/interrupt_checker.h"
#include "support/value.h"

namespace hopper {

/// Which of several rows with the lowest key is selected.
enum class TieBreak : std::uint8_t { kOldestRow, kNewestRow };

/// A queue of rows with a key and a value, which selects the value with the lowest key. Adding a
/// row and removing the oldest are amortised O(1).
///
/// SQLite does not tell an aggregate whether rows will be removed. So new rows are only appended
/// to a compact log, which is decoded when one of them is removed.
class MinKeyQueue {
 public:
  MinKeyQueue(TieBreak tie_break, InterruptChecker& interrupt)
      : tie_break_(tie_break), interrupt_(interrupt) {}

  /// The magnitude of `key` is below 2^126.
  void add_row(Int128 key, Value value);

  /// Removes the oldest row with this key and value. An error if there is none.
  void remove_row(Int128 key, Value value);

  /// NULL without rows. The bytes are valid until the next change.
  [[nodiscard]] Value get_selected_value() const;

 private:
  struct Row {
    Int128 key = 0;
    OwnedValue value;
    std::size_t selected_index = 0;  ///< Among this row and the newer ones in `older_rows_`.
  };

  [[nodiscard]] bool is_newer_selected(Int128 newer_key, Int128 older_key) const {
    return tie_break_ == TieBreak::kNewestRow ? newer_key <= older_key : newer_key < older_key;
  }

  void decode_log();
  void update_selected_indexes();

  TieBreak tie_break_;
  InterruptChecker& interrupt_;
  Buffer<Row> older_rows_;  // From the newest to the oldest.
  Buffer<char> log_;        // For each row, its key's difference to the last, and its value.
  Int128 last_logged_key_ = 0;
  Int128 selected_key_ = 0;          // Among the logged rows.
  std::size_t selected_offset_ = 0;  // Of that row's value in `log_`.
};

}  // namespace hopper
