// The allocator of both C++ and SQLite in this program, which can be made to fail.
#pragma once

#include <cstdint>

namespace hopper::test {

/// Routes SQLite's allocations here. Call it before any other use of SQLite.
void install_failing_allocator();

/// Lets `count` allocations succeed, and then fails `failure_count` of them.
void fail_allocations_after(std::int64_t count, std::int64_t failure_count);

/// Ends the failing, and says whether any allocation failed.
bool stop_failing();

std::int64_t get_live_allocation_count();

/// Of all requests so far, those that failed included.
std::int64_t get_total_allocation_count();

}  // namespace hopper::test
