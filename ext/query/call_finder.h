#pragma once

#include <memory>
#include <string>

#include "query/report_table.h"

namespace hopper {

/// Finds the `Call` for a cursor's arguments among those of the running statement, or creates it.
class CallFinder {
 public:
  explicit CallFinder(ReportTable& table)
      : table_(table), cache_handle_(table.get_execution_cache()) {}

  /// If the call is not the previous one, also replaces `provider` with that of its data.
  const std::shared_ptr<Call>& find_call(Arguments arguments,
                                         std::shared_ptr<EventProvider>& provider);

 private:
  ReportTable& table_;
  ExecutionCache::Handle cache_handle_;
  std::string call_key_;
  std::shared_ptr<Call> call_;
};

}  // namespace hopper
