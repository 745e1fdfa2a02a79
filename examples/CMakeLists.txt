# How a CMake project takes in generated kernels: one command makes the object and its header.
add_custom_command(
  OUTPUT mlkem.o mlkem.h
  COMMAND bfly compile ${CMAKE_CURRENT_SOURCE_DIR}/mlkem.bfly -o mlkem.o -o mlkem.h
  DEPENDS bfly mlkem.bfly
  VERBATIM)

add_executable(bfly-example-caller caller.c mlkem.h ${CMAKE_CURRENT_BINARY_DIR}/mlkem.o)
target_include_directories(bfly-example-caller PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bfly-example-caller PRIVATE bfly-runtime)
bfly_enable_warnings(bfly-example-caller)

# test/harness compiles every program in this folder and runs it against the oracle.
add_test(NAME Examples.CallerMatchesTheReferenceProduct COMMAND bfly-example-caller)
