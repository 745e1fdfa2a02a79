add_executable(bfly-sweep Sweep.cpp)
target_link_libraries(bfly-sweep PRIVATE bfly-harness)
bfly_enable_warnings(bfly-sweep)

add_test(NAME Sweep.SeededSample COMMAND bfly-sweep --sample 12)
