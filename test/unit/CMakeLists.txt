# Tests of the compiler's stages, called in process.

add_executable(bfly-unit-tests
  ArithmeticTest.cpp FlowTest.cpp OmissionTest.cpp PapersTest.cpp PlacementTest.cpp Support.cpp)
target_link_libraries(bfly-unit-tests PRIVATE bfly-tool GTest::gtest_main)
target_compile_definitions(bfly-unit-tests PRIVATE BFLY_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
bfly_enable_warnings(bfly-unit-tests)
gtest_discover_tests(bfly-unit-tests TEST_PREFIX unit. NO_PRETTY_VALUES)
