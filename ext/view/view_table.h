#pragma once

#include <span>

#include "sqlite/virtual_table.h"

namespace hopper {

/// hopping_view, tumbling_view, cumulative_view, session_view and rolling_view.
std::span<const Module> get_view_modules();

}  // namespace hopper
