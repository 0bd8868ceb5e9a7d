include(packaging/cmake/dependencies.cmake)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Most of a file's compile time goes to templates that its neighbours instantiate too, so this is
# three times as fast. Names in anonymous namespaces must be unique within their directory.
option(HOPPER_UNITY_BUILD "Compile each directory as one translation unit" ON)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH directory)
  # The SQL functions are independent of one another, and reuse names.
  if(NOT directory STREQUAL functions)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${directory})
  endif()
endforeach()

# These run for each definition, statement or batch, and not for each row. Optimizing them for size,
# and the rest at -O2, keeps the library under 3 MB.
file(
  GLOB setup_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  definition/*.cpp view/*.cpp
  arguments/grid_spec.cpp arguments/options.cpp arguments/time_options.cpp
  chart/calendar_ticks.cpp chart/label_text.cpp chart/legend.cpp chart/number_scale.cpp
  chart/sparkline.cpp chart/svg_chart.cpp chart/time_axis.cpp
  columnstore/change_triggers.cpp columnstore/columnstore.cpp columnstore/copy_storage.cpp
  columnstore/columnstore_events.cpp columnstore/manifest.cpp columnstore/requirements.cpp
  columnstore/schema_state.cpp
  executor/computation.cpp executor/executor.cpp executor/worker_pool.cpp
  functions/statistics_tables.cpp measure/registry.cpp
  partition/layout.cpp partition/partition_table.cpp partition/planner.cpp partition/request.cpp
  partition/source_projection.cpp partition/source_reader.cpp
  query/adjacent_readings.cpp query/query_plan.cpp query/report_layout.cpp query/report_table.cpp
  query/window_spec.cpp
  scan/collation_probe.cpp scan/column_types.cpp scan/execution_cache.cpp scan/key_filter.cpp
  scan/prepared_source.cpp scan/schema_graph.cpp
  scan/source.cpp scan/source_filter.cpp scan/statement_analyzer.cpp scan/statement_summary.cpp
  sqlite/argument_columns.cpp sqlite/error_translation.cpp sqlite/names.cpp
  sqlite/resource_limits.cpp sqlite/statement_transaction.cpp
  stream/buffer_cursor.cpp stream/open_windows_table.cpp stream/retention.cpp stream/scan_plan.cpp
  stream/stream_cursor.cpp stream/stream_definition.cpp stream/stream_schema.cpp
  support/error.cpp
  time/duration.cpp time/pattern_compiler.cpp time/pattern_suggestions.cpp time/time_errors.cpp)
list(REMOVE_ITEM sources ${setup_sources})

add_library(hopper_setup OBJECT extension.cpp ${setup_sources})
add_library(hopper_static STATIC $<TARGET_OBJECTS:hopper_setup> ${sources})
add_library(hopper::static ALIAS hopper_static)
set_target_properties(hopper_static PROPERTIES OUTPUT_NAME hopper)
target_compile_options(hopper_setup PRIVATE $<$<CONFIG:Release>:-Os>)
target_compile_options(hopper_static PRIVATE $<$<CONFIG:Release>:-O2>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(hopper_static PRIVATE -fno-inline-functions -fno-align-jumps
                                               -fno-align-labels -fno-reorder-blocks-and-partition)
endif()
target_link_libraries(hopper_setup PRIVATE hopper_dependencies)

foreach(target hopper_setup hopper_static)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HOPPER_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE -fno-math-errno -ffunction-sections -fdata-sections)
  # In a unity build, GCC takes the included .cpp files for headers, where this warning applies.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${target} PRIVATE HOPPER_VERSION="${PROJECT_VERSION}")
  target_precompile_headers(${target} PRIVATE precompiled.h)
  target_include_directories(
    ${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
# The C++ runtime is named for programs that the C compiler links.
target_link_libraries(hopper_static PRIVATE hopper_dependencies
                      INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")

# WebAssembly has no loadable extensions, so hopper is linked into SQLite there.
if(EMSCRIPTEN)
  include(packaging/cmake/wasm.cmake)
  return()
endif()

# SQLite looks for hopper.dylib on macOS, where a MODULE would be a bundle named hopper.so.
if(APPLE)
  add_library(hopper_module SHARED default_entry_point.cpp)
else()
  add_library(hopper_module MODULE default_entry_point.cpp)
endif()
add_library(hopper::module ALIAS hopper_module)
target_link_libraries(hopper_module PRIVATE hopper_static hopper_dependencies)
set_target_properties(hopper_module PROPERTIES OUTPUT_NAME hopper PREFIX ""
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The C++ runtime's debug information alone is several times the size of the code.
target_link_options(hopper_module PRIVATE $<$<CONFIG:Release,MinSizeRel>:-s>)
if(APPLE)
  target_link_options(hopper_module PRIVATE LINKER:-dead_strip)
elseif(MINGW)
  target_sources(hopper_module PRIVATE packaging/cmake/exports.def)
  target_link_options(hopper_module PRIVATE -static LINKER:--gc-sections)
else()
  # Without nodelete, each load and unload leaks the C++ runtime's emergency pool.
  target_link_options(
    hopper_module PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections
    $<$<CXX_COMPILER_ID:GNU>:LINKER:--as-needed> LINKER:-z,nodelete
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/packaging/cmake/exports.map)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/cmake/install.cmake)
  include(packaging/cmake/packages.cmake)
endif()
