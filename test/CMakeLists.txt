find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(harness)
add_subdirectory(verify)
