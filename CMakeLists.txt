cmake_minimum_required(VERSION 3.25)
project(bfly VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A compiler for number theoretic transforms")

# The tests compare x86 code, and the verifier's models of it, with the host's own processor.
include(CMakeDependentOption)
cmake_dependent_option(BFLY_BUILD_TESTS "Build bfly's tests and examples" ${PROJECT_IS_TOP_LEVEL}
                       "CMAKE_SYSTEM_PROCESSOR MATCHES x86_64|amd64|AMD64" OFF)
option(BFLY_INSTALL "Install and package bfly" ${PROJECT_IS_TOP_LEVEL})
option(BFLY_WERROR "Treat warnings as errors, as the scripts do" OFF)

# The analysis enumerates words, and is ten times slower without optimisation.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_compile_options($<$<CONFIG:>:-O2>)

# Each library is compiled as one file, in a third of the time: most goes on LLVM's headers.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/BflyLlvm.cmake)
include(cmake/BflyLibrary.cmake)
include(cmake/BflyKernels.cmake)

add_subdirectory(dsl)
add_subdirectory(compiler)
add_subdirectory(runtime)

# The names that the installed package gives them, for a project that takes in this source tree.
add_executable(bfly::bfly ALIAS bfly)
add_library(bfly::runtime ALIAS bfly-runtime)

if(BFLY_INSTALL)
  include(cmake/BflyInstall.cmake)
endif()

if(BFLY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(test)
endif()
