# SQLite with hopper linked in, as one ES module, and its npm tarball.

enable_language(C)
set(HOPPER_SQLITE_AMALGAMATION "" CACHE FILEPATH "SQLite's sqlite3.c")

# There is no file system to find time zones in, so the module embeds this machine's.
find_program(HOPPER_ZIC zic PATHS /usr/sbin REQUIRED)
set(zone_source /usr/share/zoneinfo/tzdata.zi)
set(zone_directory ${CMAKE_CURRENT_BINARY_DIR}/zoneinfo)
add_custom_command(OUTPUT ${zone_directory}/UTC DEPENDS ${zone_source}
                   COMMAND ${HOPPER_ZIC} -b fat -d ${zone_directory} ${zone_source})

set(exported_functions
    bind_blob bind_double bind_int64 bind_null bind_parameter_count bind_text close column_blob
    column_bytes column_count column_double column_int64 column_name column_text column_type
    deserialize errmsg finalize free malloc open prepare_v2 reset serialize step)
list(TRANSFORM exported_functions PREPEND _sqlite3_)
list(JOIN exported_functions , exported_functions)

add_executable(hopper_wasm ${HOPPER_SQLITE_AMALGAMATION} packaging/register_hopper.c
                           ${zone_directory}/UTC)
set_target_properties(hopper_wasm PROPERTIES OUTPUT_NAME sqlite LINK_DEPENDS ${zone_directory}/UTC)
target_compile_options(hopper_wasm PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_definitions(
  hopper_wasm PRIVATE SQLITE_THREADSAFE=0 SQLITE_TEMP_STORE=3 SQLITE_ENABLE_MATH_FUNCTIONS
                      SQLITE_ENABLE_COLUMN_METADATA SQLITE_OMIT_DEPRECATED)
target_include_directories(hopper_wasm SYSTEM PRIVATE ${HOPPER_SQLITE_INCLUDE_DIR})
target_link_libraries(hopper_wasm PRIVATE hopper_static)
# Linking above -O1 passes wasm-opt an option that conda-forge's Binaryen 117 lacks.
target_link_options(
  hopper_wasm PRIVATE -O1 --no-entry --embed-file=${zone_directory}@/usr/share/zoneinfo
  -sALLOW_MEMORY_GROWTH -sASSERTIONS=0 -sDYNAMIC_EXECUTION=0 -sENVIRONMENT=web,worker -sEXPORT_ES6
  -sEXPORTED_FUNCTIONS=${exported_functions}
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,getValue -sSINGLE_FILE -sSTACK_SIZE=8MB)

include(packaging/cmake/npm.cmake)
hopper_add_npm_target(npm ALL SOURCE packaging/wasm FILES $<TARGET_FILE:hopper_wasm>
                      DEPENDS hopper_wasm)
