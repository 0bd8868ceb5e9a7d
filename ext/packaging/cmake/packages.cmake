# The packages: a wheel (through pyproject.toml), an npm tarball, an archive and a .deb.

install(TARGETS hopper_module DESTINATION sqlite_hopper COMPONENT python EXCLUDE_FROM_ALL)
install(FILES NOTICES.txt DESTINATION sqlite_hopper COMPONENT python EXCLUDE_FROM_ALL)

# `cmake --build build --target npm` leaves build/sqlite-hopper-VERSION.tgz. Its manifest names the
# platform, so that npm refuses the tarball on any other.
include(packaging/cmake/npm.cmake)
hopper_add_npm_target(
  npm SOURCE packaging/node FILES $<TARGET_FILE:hopper_module> DEPENDS hopper_module
  FIELDS os[0]=linux cpu[0]=$<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>,arm64,x64>)

# `cmake --build build --target package` leaves the other two in build/.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME sqlite-hopper)
set(CPACK_PACKAGE_CONTACT "The hopper developers")
set(CPACK_PACKAGE_DESCRIPTION "A loadable extension, with a static library for C and C++ programs.")
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, libsqlite3-dev")
include(CPack)
