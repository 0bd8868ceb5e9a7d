#pragma once

#include <span>

#include "sqlite/virtual_table.h"

namespace hopper {

std::span<const Module> get_stream_modules();

}  // namespace hopper
