cmake_minimum_required(VERSION 3.25)
project(Kakomi VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An authoritative multiplayer server for territory games")

option(KAKOMI_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KAKOMI_WERROR "Treat warnings as errors" OFF)
option(KAKOMI_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(KAKOMI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(proto)
# Each folder may use only those before it.
foreach(folder grid rules map nav sync bots match store net fleet ops app)
  add_subdirectory(server/${folder})
endforeach()
add_subdirectory(client-sim)
add_subdirectory(client-sim/web)

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/deb.cmake)
endif()

if(KAKOMI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
