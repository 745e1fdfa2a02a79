# Tests of the compiler's stages, called in process. The folders mirror those of compiler/.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(bfly-unit-tests ${sources})
target_include_directories(bfly-unit-tests PRIVATE .)
target_link_libraries(bfly-unit-tests PRIVATE bfly-tool bfly-oracle GTest::gtest_main)
target_compile_definitions(bfly-unit-tests PRIVATE BFLY_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
bfly_enable_warnings(bfly-unit-tests)
gtest_discover_tests(bfly-unit-tests TEST_PREFIX unit. NO_PRETTY_VALUES)
