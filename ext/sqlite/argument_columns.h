#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sqlite/api.h"

namespace hopper {

/// The hidden columns that make a table callable. They follow its visible columns.
struct ArgumentColumns {
  /// One more than the most options of any table, so that one too many gets its own message.
  static constexpr std::size_t kMaxOptionCount = 12;

  enum class Status : std::uint8_t {
    kComplete,
    kUnusable,    ///< An argument comes from a table that this plan joins later.
    kIncomplete,  ///< An argument is missing. The plan is valid, but starting it is an error.
  };

  struct Binding {
    Status status = Status::kComplete;
    std::size_t argument_count = 0;
  };

  std::string_view usage;  ///< The call with its required arguments named.
  std::size_t first_column = 0;
  std::size_t required_count = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t get_end_column() const { return first_column + count; }

  /// No column of a user's has such a name, so none is captured.
  static std::string get_name(std::size_t index);

  /// For xBestIndex: has the arguments passed to xFilter first, in their order.
  [[nodiscard]] Binding bind(sqlite3_index_info& info) const;

  /// Also the error for reading the column of an argument that the call did not get: SQLite does
  /// that when the argument comes from a table that it joins later.
  [[noreturn]] void fail_missing_argument() const;
};

}  // namespace hopper
