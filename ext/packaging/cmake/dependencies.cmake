# Defines hopper_dependencies: header-only libraries, threads, and Abseil's time library.

include(GNUInstallDirs)

option(HOPPER_SHARED_ABSEIL "Link Abseil's CMake target, which is a shared library on Debian" OFF)

add_library(hopper_dependencies INTERFACE)

function(hopper_find_headers name header debian_package)
  find_path(HOPPER_${name}_INCLUDE_DIR ${header})
  if(NOT HOPPER_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "hopper requires <${header}>; install Debian's ${debian_package}, or set "
                        "HOPPER_${name}_INCLUDE_DIR")
  endif()
  target_include_directories(hopper_dependencies SYSTEM
                             INTERFACE $<BUILD_INTERFACE:${HOPPER_${name}_INCLUDE_DIR}>)
endfunction()

hopper_find_headers(SQLITE sqlite3ext.h libsqlite3-dev)
hopper_find_headers(BOOST boost/unordered/unordered_flat_map.hpp libboost1.81-dev)
hopper_find_headers(FAST_FLOAT fast_float/fast_float.h libfast-float-dev)
hopper_find_headers(XXHASH xxhash.h libxxhash-dev)
target_compile_definitions(hopper_dependencies INTERFACE $<BUILD_INTERFACE:XXH_INLINE_ALL>)

# Threads in WebAssembly would require shared memory, and so special HTTP headers.
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(hopper_dependencies INTERFACE Threads::Threads)
endif()

# The archives are installed beside libhopper.a, which links only with this very build of Abseil.
set(abseil_archives "")
set(abseil_install_dir ${CMAKE_INSTALL_LIBDIR}/hopper-abseil)

if(HOPPER_SHARED_ABSEIL)
  find_package(absl CONFIG REQUIRED)
  target_link_libraries(hopper_dependencies INTERFACE absl::time absl::strings)
else()
  hopper_find_headers(ABSL absl/time/time.h libabsl-dev)
  foreach(part time time_zone civil_time strings strings_internal int128 base raw_logging_internal
               throw_delegate)
    set(archive libabsl_${part}.a)
    find_library(HOPPER_ABSL_${part} ${archive} REQUIRED)
    list(APPEND abseil_archives ${HOPPER_ABSL_${part}})
    target_link_libraries(
      hopper_dependencies
      INTERFACE $<BUILD_INTERFACE:${HOPPER_ABSL_${part}}>
                $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${abseil_install_dir}/${archive}>)
  endforeach()
endif()
