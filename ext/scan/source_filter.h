// Conditions on the source that can use its indexes, and lose no requested row.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scan/event_query.h"
#include "scan/event_request.h"
#include "sqlite/statement.h"

namespace hopper {

/// A WHERE clause with its parameters.
class SourceFilter {
 public:
  /// Returns a statement for the SQL, which may be cached.
  using Prepare = std::function<Statement&(const std::string& sql)>;

  explicit SourceFilter(const EventQuery& query) : query_(query) {}

  void add_rowid_range(RowidRange range);
  void add_key_condition(const KeyCondition& condition);

  /// Comes last, because for text times it probes an index under the other conditions.
  void add_time_range(const Axis& axis, Window times, const Prepare& prepare);

  [[nodiscard]] std::string format_from_clause() const;
  [[nodiscard]] std::vector<Value> list_parameters() const;

 private:
  /// Returns the parameter's number.
  std::size_t add_parameter(Value value);
  void add_condition(const std::string& sql);
  void add_number_range(const Axis& axis, Window times);
  void add_text_range(Window times, const Prepare& prepare);

  const EventQuery& query_;
  std::string where_clause_;
  std::vector<OwnedValue> parameters_;
};

}  // namespace hopper
