# A project in C alone that uses an installed hopper.
cmake_minimum_required(VERSION 4.4)
project(consumer C)

find_package(hopper ${HOPPER_VERSION} EXACT REQUIRED)

include(../consumer.cmake)
