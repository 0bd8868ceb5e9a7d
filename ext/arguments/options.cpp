#include "arguments/options.h"

#include <algorithm>
#include <memory>

#include "support/error.h"
#include "support/text.h"

namespace hopper {

Options::Options(std::span<const Value> arguments, std::string_view valid_names) {
  if (arguments.empty()) return;
  const std::string all_names = std::format("unit, input_timezone, ambiguous{}{}",
                                            valid_names.empty() ? "" : ", ", valid_names);
  const std::vector<std::string_view> names = split(all_names, ',');
  const auto fail_with_options = [&](std::string_view cause) {
    fail("{}; the options are {}", cause,
         join(names, ", ", [](std::string_view name) { return std::format("{}=", name); }));
  };
  for (const Value argument : arguments) {
    const std::size_t equals = argument.is_text() ? argument.bytes().find('=') : std::string::npos;
    if (equals == std::string::npos) {
      fail_with_options(std::format("option {} is not 'name=value'", describe(argument)));
    }
    const std::string_view name = trim(argument.bytes().substr(0, equals));
    if (!std::ranges::contains(names, lowercase(name))) {
      fail_with_options(std::format("unknown option {}", quote_text(name)));
    }
    if (get_value(name)) fail_with_options(std::format("option {} is repeated", quote_text(name)));
    entries_.emplace_back(name, trim(argument.bytes().substr(equals + 1)));
  }
}

std::optional<std::string_view> Options::get_value(std::string_view name) const {
  for (const auto& [entry_name, value] : entries_) {
    if (equals_ignoring_case(entry_name, name)) return value;
  }
  return std::nullopt;
}

std::optional<std::size_t> Options::get_choice_index(
    std::string_view name, std::initializer_list<std::string_view> choices) const {
  const std::optional<std::string_view> value = get_value(name);
  if (!value) return std::nullopt;
  const auto* found = std::ranges::find(choices, lowercase(*value));
  if (found == choices.end()) {
    fail("{} is not a value of {}=; use {}", quote_text(*value), name,
         join(choices, ", ",
              [name](std::string_view choice) { return std::format("{}={}", name, choice); }));
  }
  return found - choices.begin();
}

TimeSettings Options::get_time_settings() const {
  TimeSettings settings;
  if (const auto unit = get_choice_index("unit", {"s", "ms", "us", "ns", "julianday", "excel"})) {
    settings.unit = static_cast<TimeUnit>(*unit);
  }
  if (const auto name = get_value("input_timezone")) {
    settings.input_zone = std::make_shared<Zone>(*name);
  }
  if (const auto name = get_value("timezone")) settings.zone = std::make_shared<Zone>(*name);
  if (const auto policy = get_choice_index("ambiguous", {"error", "earliest", "latest"})) {
    settings.ambiguous = static_cast<AmbiguousTime>(*policy);
  }
  settings.uses_calendar = settings.zone != nullptr;
  return settings;
}

}  // namespace hopper
