# What find_package(bfly) gives: the compiler bfly::bfly, the library bfly::runtime, and the
# function bfly_add_kernels.

cmake_policy(VERSION 3.16...3.25)
include(${CMAKE_CURRENT_LIST_DIR}/bflyTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/BflyKernels.cmake)
