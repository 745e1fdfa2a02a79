find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(oracle)
add_subdirectory(harness)
add_subdirectory(sweep)
add_subdirectory(verify)
