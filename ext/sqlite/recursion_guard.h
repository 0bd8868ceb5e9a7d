#pragma once

#include <string_view>

#include "support/error.h"

namespace hopper {

/// Marks a table as busy while it runs SQL that could lead back to it, and so keeps a cycle or a
/// long chain of tables from overflowing the stack.
class RecursionGuard {
 public:
  /// `cycle_message` is the error if the table is busy already.
  RecursionGuard(bool& busy, std::string_view cycle_message) : busy_(busy) {
    if (busy) fail("{}", cycle_message);
    if (get_depth() == kMaxDepth)
      fail("more than 32 of hopper's tables use each other; shorten the chain");
    busy = true;
    ++get_depth();
  }

  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;

  ~RecursionGuard() {
    busy_ = false;
    --get_depth();
  }

 private:
  static constexpr int kMaxDepth = 32;

  static int& get_depth() {
    thread_local int depth = 0;
    return depth;
  }

  bool& busy_;
};

}  // namespace hopper
