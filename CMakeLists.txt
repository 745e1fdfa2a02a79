cmake_minimum_required(VERSION 3.25)
project(bfly VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A compiler for number theoretic transforms")

option(BFLY_BUILD_TESTS "Build bfly's tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(BFLY_WERROR "Treat warnings as errors, as the scripts do" OFF)

# The analysis enumerates words, and is ten times slower without optimisation.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
include(cmake/BflyLibrary.cmake)

add_subdirectory(dsl)
add_subdirectory(compiler)
add_subdirectory(runtime)

if(BFLY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(test)
endif()
