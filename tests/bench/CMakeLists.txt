# The programs that time hopper through the C API, one for each source file. They take the library's
# path as an argument, so tests/bench/run builds this directory alone.
cmake_minimum_required(VERSION 4.4)
project(hopper_bench CXX)
find_package(SQLite3 REQUIRED)

add_custom_target(bench)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_features(${name} PRIVATE cxx_std_23)
  set_target_properties(${name} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  target_link_libraries(${name} PRIVATE SQLite3::SQLite3)
  # They run with the peers' SQLite on LD_LIBRARY_PATH, beside an older libstdc++.
  target_link_options(${name} PRIVATE -static-libstdc++)
  add_dependencies(bench ${name})
endforeach()
