#pragma once

#include <cstdint>
#include <string_view>

namespace hopper {

/// XXH3, which is the same on every platform.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace hopper
