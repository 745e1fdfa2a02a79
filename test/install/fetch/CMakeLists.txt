# Takes bfly by FetchContent from the git repository at BFLY_URL. The folders are laid out as in
# bfly's own build, which matters only to the compiler cache.

cmake_minimum_required(VERSION 3.25)
project(fetcher LANGUAGES C)

include(FetchContent)
FetchContent_Declare(bfly GIT_REPOSITORY ${BFLY_URL} GIT_TAG main
                     SOURCE_DIR ${CHECKOUT} BINARY_DIR ${CHECKOUT}/build
                     PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
FetchContent_MakeAvailable(bfly)

bfly_add_kernels(kernels SOURCES ${bfly_SOURCE_DIR}/examples/mlkem.bfly)
add_executable(caller ${bfly_SOURCE_DIR}/examples/caller.c)
target_link_libraries(caller PRIVATE kernels bfly::runtime)
install(TARGETS caller)
