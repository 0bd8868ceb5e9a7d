#pragma once

#include <memory>

#include "sqlite/virtual_table.h"

namespace hopper {

std::unique_ptr<Table> connect_open_windows_table(const TableDefinition& definition);

}  // namespace hopper
