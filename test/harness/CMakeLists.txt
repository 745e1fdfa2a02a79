# Black-box tests. They use the bfly executable as a user does, and include none of its code.

find_program(BFLY_CLANG NAMES clang-19 clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_library(bfly-harness STATIC
  Contract.cpp Emulator.cpp Inputs.cpp Library.cpp Parameters.cpp Process.cpp Program.cpp
  RandomKernel.cpp RandomProgram.cpp RandomScheme.cpp Reader.cpp Report.cpp Samples.cpp Terms.cpp)
# Only for JSON. The whole of LLVM would take seconds to load under an emulator.
target_include_directories(bfly-harness SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(bfly-harness PUBLIC bfly-oracle PRIVATE LLVMSupport ${CMAKE_DL_LIBS})
# A plain path and not a dependency, so the tests build without the compiler when BFLY names one.
target_compile_definitions(bfly-harness PRIVATE
  BFLY_EXECUTABLE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bfly"
  BFLY_SERVER_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/Server.c")

# The harness compiles this itself. The target only tells the linter how.
add_library(bfly-harness-server OBJECT EXCLUDE_FROM_ALL Server.c)

add_executable(bfly-judge Judge.cpp)
target_link_libraries(bfly-judge PRIVATE bfly-harness)

add_executable(bfly-draw Draw.cpp)
target_link_libraries(bfly-draw PRIVATE bfly-harness)

add_library(bfly-faulty-kernels MODULE FaultyKernels.c)

add_executable(bfly-secret-caller SecretCaller.c)
target_link_libraries(bfly-secret-caller PRIVATE ${CMAKE_DL_LIBS})

# Valgrind 3.19 cannot read the DWARF 5 that a debug build with clang has.
foreach(target bfly-faulty-kernels bfly-secret-caller)
  target_compile_options(${target} PRIVATE -gdwarf-4)
endforeach()

add_executable(bfly-harness-tests
  ArithmeticFaultTest.cpp BoundsFaultTest.cpp CornerTest.cpp DoubleWordTest.cpp EncodingTest.cpp
  ExampleTest.cpp Faults.cpp Leaks.cpp MemoryFaultTest.cpp ObjectFaultTest.cpp
  ReductionTest.cpp ReferenceTest.cpp SampleTest.cpp TargetTest.cpp)
target_link_libraries(bfly-harness-tests PRIVATE bfly-harness bfly-runtime GTest::gtest_main)
target_compile_definitions(bfly-harness-tests PRIVATE
  BFLY_CLANG="${BFLY_CLANG}"
  BFLY_FAULTY_KERNELS="$<TARGET_FILE:bfly-faulty-kernels>"
  BFLY_JUDGE="$<TARGET_FILE:bfly-judge>"
  BFLY_SECRET_CALLER="$<TARGET_FILE:bfly-secret-caller>"
  BFLY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(bfly-harness-tests bfly-faulty-kernels bfly-judge bfly-secret-caller)

foreach(target bfly-harness bfly-judge bfly-draw bfly-faulty-kernels bfly-secret-caller
        bfly-harness-tests)
  bfly_enable_warnings(${target})
endforeach()

# Three suites are not listed test by test. Those of Faults share their compiles, so they share a
# process. The other two may grow after the build, so each runs as a fixed number of parts.
gtest_discover_tests(bfly-harness-tests TEST_FILTER "-Faults.*:Example.*:*Sample.*"
                     NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
add_test(NAME Faults COMMAND bfly-harness-tests --gtest_filter=Faults.*)
set_tests_properties(Faults PROPERTIES COST 100)
foreach(suite Example Sample)
  foreach(part RANGE 3)
    add_test(NAME ${suite}.Part${part} COMMAND bfly-harness-tests --gtest_filter=*${suite}.*)
    set_tests_properties(${suite}.Part${part} PROPERTIES
      COST 50 ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${part}")
  endforeach()
endforeach()
