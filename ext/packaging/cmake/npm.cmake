# hopper_add_npm_target(NAME SOURCE directory FILES file... DEPENDS target... [FIELDS key=value...]
#                       [ALL])
# Adds a target that packs SOURCE, FILES and the notices into a tarball in the build directory. The
# manifest gets the project's version and FIELDS.
function(hopper_add_npm_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "SOURCE" "FILES;DEPENDS;FIELDS")
  set(package_directory ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${package_directory})
  add_custom_target(
    ${name}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/${arg_SOURCE} .
    COMMAND ${CMAKE_COMMAND} -E copy ${arg_FILES} ${CMAKE_CURRENT_SOURCE_DIR}/NOTICES.txt .
    COMMAND npm pkg set version=${PROJECT_VERSION} ${arg_FIELDS}
    COMMAND npm pack --loglevel=warn --pack-destination ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${package_directory}
    DEPENDS ${arg_DEPENDS}
    VERBATIM)
  if(arg_ALL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
endfunction()
