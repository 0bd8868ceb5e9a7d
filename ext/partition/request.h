#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/measure.h"

namespace hopper {

/// The arguments of `window_partition(source, 'group:fields', 'Fields,Operations[,Separator]')`.
struct PartitionRequest {
  struct Operation {
    std::string name;
    MeasureCall call;

    /// `kNumber`, `kValue` or `kDistinctValue`. Nothing for `count`, which reads no field.
    [[nodiscard]] std::optional<InputType> get_input_type() const;
  };

  explicit PartitionRequest(const std::vector<std::string>& arguments);

  /// False if the fields may hold any type: an operation such as `mode` takes that, and no other
  /// needs numbers.
  [[nodiscard]] bool reads_numbers() const;

  // Names are as they were written, with any quotes of their own.
  std::string source;
  std::vector<std::string> groups;
  std::vector<std::string> fields;
  std::vector<Operation> operations;
  std::string separator = ",";
};

}  // namespace hopper
