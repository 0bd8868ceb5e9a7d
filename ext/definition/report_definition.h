// The arguments of a view or a stream that follow its durations: keys, measures and options.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "definition/expression.h"
#include "definition/measure_declaration.h"

namespace hopper {

constexpr std::size_t kMaxKeyCount = 32;
constexpr std::size_t kMaxMeasureCount = 500;

struct KeyDeclaration {
  Expression expression;
  std::string name;
};

struct ReportDefinition {
  std::vector<KeyDeclaration> keys;
  std::optional<Expression> where;
  std::vector<MeasureDeclaration> measures;
  std::vector<std::string> options;  ///< Each as `name=value`, unquoted.
};

/// `arguments` are as CREATE VIRTUAL TABLE has them. Errors quote the argument and show the fix.
ReportDefinition parse_report_definition(std::span<const std::string> arguments);

/// A duration or an option without `ADVANCE BY`, comments and quotes. Quotes may enclose an option
/// or only its value.
std::string parse_plain_argument(std::string_view argument);

/// An error if two of the result's columns have the same name.
void require_unique_names(std::span<const std::string> column_names);

}  // namespace hopper
