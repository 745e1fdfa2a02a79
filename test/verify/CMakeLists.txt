add_executable(bfly-verify-tests
  ArithmeticTest.cpp ConeTest.cpp ContractTest.cpp Kernel.cpp RefusalTest.cpp WordTest.cpp)
target_link_libraries(bfly-verify-tests PRIVATE bfly-verify GTest::gtest_main)
bfly_enable_warnings(bfly-verify-tests)
gtest_discover_tests(bfly-verify-tests TEST_PREFIX verify.)
