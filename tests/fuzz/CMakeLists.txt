# Only Clang has libFuzzer, so tests/fuzz/run builds this target, with the sanitize preset.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer EXCLUDE_FROM_ALL ${sources})
set_target_properties(fuzzer PROPERTIES UNITY_BUILD ${HOPPER_UNITY_BUILD})
target_include_directories(fuzzer PRIVATE .. ${PROJECT_SOURCE_DIR}/ext)
target_link_libraries(fuzzer PRIVATE hopper_static hopper_dependencies SQLite3::SQLite3)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
