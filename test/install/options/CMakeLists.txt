# Passes ARGUMENTS to bfly_add_kernels, in a project that has only the LANGUAGES given.

cmake_minimum_required(VERSION 3.16)
project(options LANGUAGES ${LANGUAGES})

find_package(bfly REQUIRED)
bfly_add_kernels(kernels ${ARGUMENTS})

add_executable(user User.cpp)
target_link_libraries(user PRIVATE kernels)
