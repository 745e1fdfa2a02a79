# Black-box tests. They use the bfly executable as a user does, and include none of its code.

find_program(BFLY_CLANG NAMES clang-19 clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_library(bfly-harness STATIC
  Contract.cpp Inputs.cpp Library.cpp Parameters.cpp Process.cpp Program.cpp Report.cpp)
target_link_libraries(bfly-harness PUBLIC bfly-oracle PRIVATE bfly-llvm ${CMAKE_DL_LIBS})
# A plain path and not a dependency, so the tests build without the compiler when BFLY names one.
target_compile_definitions(bfly-harness PRIVATE
  BFLY_EXECUTABLE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bfly")

add_library(bfly-faulty-kernels MODULE FaultyKernels.c)

add_executable(bfly-secret-caller SecretCaller.c)
target_link_libraries(bfly-secret-caller PRIVATE ${CMAKE_DL_LIBS})

# Valgrind 3.19 cannot read the DWARF 5 that a debug build with clang has.
foreach(target bfly-faulty-kernels bfly-secret-caller)
  target_compile_options(${target} PRIVATE -gdwarf-4)
endforeach()

add_executable(bfly-harness-tests
  ArithmeticFaultTest.cpp BoundsFaultTest.cpp Examples.cpp Faults.cpp KernelTest.cpp
  MemoryFaultTest.cpp ObjectFaultTest.cpp ReductionTest.cpp ReferenceTest.cpp Samples.cpp)
target_link_libraries(bfly-harness-tests PRIVATE bfly-harness bfly-runtime GTest::gtest_main)
target_compile_definitions(bfly-harness-tests PRIVATE
  BFLY_CLANG="${BFLY_CLANG}"
  BFLY_FAULTY_KERNELS="$<TARGET_FILE:bfly-faulty-kernels>"
  BFLY_SECRET_CALLER="$<TARGET_FILE:bfly-secret-caller>"
  BFLY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(bfly-harness-tests bfly-faulty-kernels bfly-secret-caller)

foreach(target bfly-harness bfly-faulty-kernels bfly-secret-caller bfly-harness-tests)
  bfly_enable_warnings(${target})
endforeach()

# The tests of the Faults fixture share their compiles, so they share a process. The drawn sample
# does too, since the environment may change its size after the build.
gtest_discover_tests(bfly-harness-tests TEST_FILTER "-Faults.*:Sample/*" NO_PRETTY_VALUES
                     DISCOVERY_TIMEOUT 60)
add_test(NAME Faults COMMAND bfly-harness-tests --gtest_filter=Faults.*)
add_test(NAME Sample COMMAND bfly-harness-tests --gtest_filter=Sample/*)
set_tests_properties(Faults Sample PROPERTIES COST 100)
