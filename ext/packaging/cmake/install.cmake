# What `cmake --install` lays down: the module, and what find_package(hopper) needs.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hopper)

set_target_properties(hopper_module PROPERTIES EXPORT_NAME module)
set_target_properties(hopper_static PROPERTIES EXPORT_NAME static)
set_target_properties(hopper_dependencies PROPERTIES EXPORT_NAME dependencies)
install(TARGETS hopper_module hopper_static hopper_dependencies EXPORT hopper-targets
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/hopper.h TYPE INCLUDE)
install(FILES ${abseil_archives} DESTINATION ${abseil_install_dir})
install(FILES NOTICES.txt ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)

install(EXPORT hopper-targets NAMESPACE hopper:: DESTINATION ${config_dir})
configure_file(packaging/cmake/hopper-config.cmake.in hopper-config.cmake @ONLY)
write_basic_package_version_file(hopper-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hopper-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/hopper-config-version.cmake DESTINATION ${config_dir})
