cmake_minimum_required(VERSION 4.4)
project(
  hopper
  VERSION 0.2.0
  DESCRIPTION "Exact window statistics and hopping time windows for SQLite"
  LANGUAGES CXX)

# Cross compilers trail the native releases; ext/packaging/cross/build names the tested ones.
set(minimum_version_GNU 16)
set(minimum_version_Clang 22)
if(NOT CMAKE_CROSSCOMPILING
   AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${minimum_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "hopper requires GCC 16 or Clang 22, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}; set CXX, and configure with --fresh")
endif()

option(HOPPER_BUILD_TESTS "Build the tests, which need Catch2" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# A fused multiply-add would change the last bit from one processor to the next.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-ffp-contract=off>")

add_subdirectory(ext)

if(HOPPER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
