// The library headers that CMake precompiles, and includes first in each test file.
#pragma once

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <filesystem>
#include <format>
#include <fstream>
#include <map>
#include <random>
#include <ranges>
#include <regex>
#include <set>
#include <sstream>
#include <variant>

#include "support/catch.h"
