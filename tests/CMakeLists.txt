set(HOPPER_TEST_TAG "" CACHE STRING "Build and run only the tests with this tag, such as threads")

find_package(Catch2 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
include(Catch)

# The shell is not built with the sanitizer whose runtime a sanitized module needs.
set(shell_preload "")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE shell_preload OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_support SYSTEM PUBLIC ${HOPPER_BOOST_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC Catch2::Catch2 SQLite3::SQLite3 Threads::Threads
                                          ${CMAKE_DL_LIBS})
# The tests' own speed matters less than the time they take to compile.
target_compile_options(
  test_support PUBLIC -O0 $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)
target_compile_definitions(
  test_support
  PUBLIC HOPPER_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
         HOPPER_MODULE="$<TARGET_FILE:hopper_module>"
         HOPPER_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
         HOPPER_SHELL_PRELOAD="${shell_preload}")
target_precompile_headers(test_support PRIVATE precompiled.h)
# It defines a macro before it includes Catch2.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Adds the program DIRECTORY_tests, if the directory has tests to build.
function(add_test_program directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  set(test_spec "")
  if(HOPPER_TEST_TAG)
    set(test_spec "[${HOPPER_TEST_TAG}]")
    foreach(source IN LISTS sources)
      file(STRINGS ${source} tagged_lines REGEX "\\[${HOPPER_TEST_TAG}\\]")
      if(source MATCHES "_test\\.cpp$" AND NOT tagged_lines)
        list(REMOVE_ITEM sources ${source})
      endif()
    endforeach()
  endif()
  if(NOT sources MATCHES "_test\\.cpp")
    return()
  endif()

  set(program ${directory}_tests)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE test_support)
  set_target_properties(${program} PROPERTIES UNITY_BUILD ${HOPPER_UNITY_BUILD}
                                              UNITY_BUILD_BATCH_SIZE 0)
  target_precompile_headers(${program} REUSE_FROM test_support)
  add_dependencies(${program} hopper_module)
  catch_discover_tests(${program} TEST_PREFIX "${directory}: " TEST_SPEC ${test_spec})
endfunction()

file(GLOB directories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM directories REPLACE "/.*" "")
list(REMOVE_DUPLICATES directories)
foreach(directory IN LISTS directories)
  add_test_program(${directory})
endforeach()
if(TARGET faults_tests)
  target_link_libraries(faults_tests PRIVATE hopper_static)
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
