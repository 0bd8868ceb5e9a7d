# Uses both targets: links the static one, and copies the module into the build directory.

find_package(SQLite3 REQUIRED)
add_executable(run_sql ${CMAKE_CURRENT_LIST_DIR}/run_sql.c)
target_link_libraries(run_sql PRIVATE hopper::static SQLite3::SQLite3)

add_custom_target(module ALL COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:hopper::module> renamed.so)
