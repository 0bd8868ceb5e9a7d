#pragma once

#include <memory>
#include <string_view>

#include "sqlite/recursion_guard.h"

namespace hopper {

/// Holds the prepared statements with which a virtual table reads its source.
template <class Source>
class GuardedSource {
 public:
  explicit GuardedSource(std::string_view cycle_message) : cycle_message_(cycle_message) {}

  /// Calls `read`, which may run queries on the source. Releases `source` if it throws: the
  /// statements of a circular source refer to the table, and would keep its connection open.
  template <class Read>
  auto guard_read(Read read) {
    const RecursionGuard guard(is_reading_, cycle_message_);
    try {
      return read();
    } catch (...) {
      source.reset();
      throw;
    }
  }

  std::shared_ptr<Source> source;

 private:
  std::string_view cycle_message_;
  bool is_reading_ = false;
};

}  // namespace hopper
