# A project that uses an installed bfly.
#
#     cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/caller

cmake_minimum_required(VERSION 3.16)
project(caller LANGUAGES C)

find_package(bfly 0.1 REQUIRED)
bfly_add_kernels(kernels SOURCES ../mlkem.bfly)

add_executable(caller ../caller.c)
target_link_libraries(caller PRIVATE kernels bfly::runtime)
