# Generated kernels inside real libraries. Cargo fetches and builds those when a test first runs.

foreach(library mlkem768 sntrup761 fndsa mlkem-native mldsa-native neon)
  add_test(NAME DropIn.${library} COMMAND ${PROJECT_SOURCE_DIR}/scripts/drop-in ${library})
  # They would only wait for each other's cargo.
  set_tests_properties(DropIn.${library} PROPERTIES COST 200 RESOURCE_LOCK cargo
    ENVIRONMENT "BFLY=$<TARGET_FILE:bfly>;BFLY_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

add_test(NAME KnownAnswers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/known-answers)
set_tests_properties(KnownAnswers PROPERTIES RESOURCE_LOCK cargo
  ENVIRONMENT "BFLY=$<TARGET_FILE:bfly>")

# One round of each job checks that the benchmark builds, and that both sides give the same results.
add_test(NAME Jobs COMMAND ${PROJECT_SOURCE_DIR}/scripts/bench mlkem mldsa)
set_tests_properties(Jobs PROPERTIES RESOURCE_LOCK cargo
  ENVIRONMENT "BFLY=$<TARGET_FILE:bfly>;BFLY_BUILD=${PROJECT_BINARY_DIR};BFLY_ROUNDS=1")

# These count instructions and bytes, which are the same on any machine.
add_test(NAME ArmCounts COMMAND ${PROJECT_SOURCE_DIR}/scripts/bench neon cortex-m4)
set_tests_properties(ArmCounts PROPERTIES RESOURCE_LOCK cargo
  ENVIRONMENT "BFLY=$<TARGET_FILE:bfly>;BFLY_CPUS=neoverse-n1")

# The scripts compile these themselves. The target only tells the linter how.
add_library(bfly-arm-programs OBJECT EXCLUDE_FROM_ALL answers/operate.c arm/call.c arm/start.c)
target_compile_definitions(bfly-arm-programs PRIVATE
  KERNEL=kernel SIGNS=0 KEY_BYTES=1 SECRET_BYTES=1 TEXT_BYTES=1)

add_test(NAME Audit COMMAND ${PROJECT_SOURCE_DIR}/scripts/audit)
add_test(NAME Mutants COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mutants)
set_tests_properties(Audit Mutants PROPERTIES COST 100 RESOURCE_LOCK cargo
  ENVIRONMENT "BFLY=$<TARGET_FILE:bfly>")
