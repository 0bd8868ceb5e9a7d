# A project that builds hopper from its git URL.
cmake_minimum_required(VERSION 4.4)
project(consumer C CXX)

include(FetchContent)
FetchContent_Declare(hopper GIT_REPOSITORY ${HOPPER_URL} GIT_TAG ${HOPPER_COMMIT})
FetchContent_MakeAvailable(hopper)

include(../consumer.cmake)
