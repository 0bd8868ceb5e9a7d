#pragma once

#include <limits>

#include "support/error.h"

namespace hopper {

/// An undefined statistic, which is NULL in SQL.
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The error for removing a value that was never added.
[[noreturn]] inline void fail_unbalanced_frame() {
  fail(
      "SQLite took a value out of the frame that was not in it; use a ROWS frame or a newer "
      "SQLite");
}

}  // namespace hopper
