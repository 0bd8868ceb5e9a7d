#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "support/value.h"
#include "time/axis.h"

namespace hopper {

/// The one reader of trailing `'name=value'` arguments. It keeps views of them.
class Options {
 public:
  /// `valid_names` lists the names besides `unit`, `input_timezone` and `ambiguous`, which every
  /// function takes, with ", " between them. Any other name, and a repeated one, is an error.
  Options(std::span<const Value> arguments, std::string_view valid_names);

  [[nodiscard]] std::optional<std::string_view> get_value(std::string_view name) const;

  /// The index of the option's value among `choices`, in any letter case; or an error.
  [[nodiscard]] std::optional<std::size_t> get_choice_index(
      std::string_view name, std::initializer_list<std::string_view> choices) const;

  /// From `unit=`, `input_timezone=`, `ambiguous=` and `timezone=`.
  [[nodiscard]] TimeSettings get_time_settings() const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> entries_;
};

}  // namespace hopper
