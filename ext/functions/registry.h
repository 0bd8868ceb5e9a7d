// The SQL names that each file of this directory defines.
#pragma once

#include <span>

#include "sqlite/function.h"
#include "sqlite/virtual_table.h"

namespace hopper {

std::span<const Function> get_measure_functions();
std::span<const Function> get_view_only_functions();
std::span<const Function> get_sketch_functions();
std::span<const Function> get_line_chart_functions();
std::span<const Function> get_sparkline_functions();
std::span<const Function> get_timeseries_functions();
std::span<const Function> get_throttle_functions();
std::span<const Function> get_value_functions();
std::span<const Function> get_to_number_functions();
std::span<const Function> get_time_functions();

std::span<const Module> get_window_modules();
std::span<const Module> get_statistics_modules();

}  // namespace hopper
