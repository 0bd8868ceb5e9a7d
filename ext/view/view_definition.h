// The arguments of CREATE VIRTUAL TABLE … USING hopping_view(…) and its kin.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "definition/report_definition.h"
#include "query/window_spec.h"

namespace hopper {

struct ViewDefinition {
  ViewDefinition(const WindowSignature& window_signature, std::span<const std::string> arguments);

  /// The windows of a call, whose arguments replace the durations in their order, and any options.
  [[nodiscard]] WindowSpec parse_call(std::span<const Value> arguments) const;

  WindowSignature signature;
  std::string source;  ///< As written.
  Expression time;
  std::vector<std::string> durations;
  ReportDefinition report;  ///< Its options are without `columnstore=`.
  bool has_columnstore = false;
  std::vector<FrameOverride> overrides;
  std::vector<std::optional<std::size_t>> override_indexes;  ///< For each measure.
};

}  // namespace hopper
