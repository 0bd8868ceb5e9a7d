# Toolchain file: Clang 22 on the standard library of the g++ on PATH. By itself, Clang would take
# the system's, which can be too old.

execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_directory)
cmake_path(NORMAL_PATH gcc_directory)
set(CMAKE_CXX_COMPILER clang++-22 --gcc-install-dir=${gcc_directory})
