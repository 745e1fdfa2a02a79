find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(oracle)
add_subdirectory(harness)
add_subdirectory(lit)
add_subdirectory(sweep)
add_subdirectory(unit)
add_subdirectory(verify)
