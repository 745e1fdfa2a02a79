# Plain C for the programs that call generated kernels. The kernels themselves need none of it.
add_library(bfly-runtime STATIC cpu.c reference.c)
target_include_directories(bfly-runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(bfly-runtime PROPERTIES C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
bfly_enable_warnings(bfly-runtime)
