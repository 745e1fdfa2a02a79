find_program(BFLY_OPT NAMES opt HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# The folders mirror those of compiler/verify.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  list(FILTER sources EXCLUDE REGEX /isa/x86/)
endif()
add_executable(bfly-verify-tests ${sources})
target_include_directories(bfly-verify-tests PRIVATE .)
target_link_libraries(bfly-verify-tests PRIVATE bfly-verify GTest::gtest_main)
# A plain path and not a dependency, so the tests build without the compiler when BFLY names one.
target_compile_definitions(bfly-verify-tests PRIVATE
  BFLY_EXECUTABLE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bfly" BFLY_OPT="${BFLY_OPT}"
  BFLY_VERIFY_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
bfly_enable_warnings(bfly-verify-tests)
gtest_discover_tests(bfly-verify-tests TEST_PREFIX verify. NO_PRETTY_VALUES)
